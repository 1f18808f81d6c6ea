package dev.staygone.storage.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.staygone.features.Ledgers;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.fleet.LedgerRateLimit;
import dev.staygone.kit.PostgresUrl;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.PushedChange;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourcePolicy;
import dev.staygone.spi.Problem;
import dev.staygone.spi.SharedRateLimit;
import dev.staygone.storage.lock.Locks;
import dev.staygone.work.BackgroundTask;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresDatabaseTest {
  @TempDir Path folder;

  private Ledger open(String url) {
    return Ledgers.open(
        new PostgresDatabase(url), folder.resolve("key"), Clock.systemUTC(), new Random(1));
  }

  private static Outcome delete(Ledger ledger, String id) {
    return ledger
        .source("shop", false, SourcePolicy.DEFAULT)
        .write(
            tx ->
                tx.pushedGate("job").admit(List.of(new PushedChange.Delete(id, 9L)), false, false))
        .get(0)
        .outcome();
  }

  @Test
  void eachSchemaHoldsItsOwnLedgerAndLocks() {
    try (TestPostgres server = TestPostgres.create()) {
      server.execute("create schema other; create table shop (id text)");
      try (Ledger one = open(server.url());
          Ledger other = open(server.url() + "?currentSchema=other");
          Locks.Held unused = one.locks().acquire("job")) {
        assertThat(other.locks().tryAcquire("job")).isPresent();
        assertThat(delete(one, "a")).isEqualTo(Outcome.DELETED);
        assertThat(delete(other, "a")).isEqualTo(Outcome.DELETED);
        assertThat(delete(one, "a")).isEqualTo(Outcome.UNCHANGED);
      }
    }
  }

  @Test
  void sharedTurnsWaitForNoTimeThatTheClockHasSteppedBackFrom() {
    try (TestPostgres server = TestPostgres.create();
        Ledger ledger = open(server.url())) {
      LedgerRateLimit turns = new LedgerRateLimit();
      turns.keepIn(ledger);
      Duration interval = Duration.ofMinutes(1);
      turns.next("wiki", interval);
      turns.hold("wiki", interval);
      assertThat(turns.next("wiki", interval).given()).isFalse();

      server.execute(
          "update staygone_pace set (next_turn, held_until, seen) = (next_turn + 1e11, held_until + 1e11, seen + 1e11)");

      assertThat(turns.next("wiki", interval))
          .isEqualTo(new SharedRateLimit.Permit(Duration.ZERO, true));
      assertThat(turns.next("wiki", interval).after()).isPositive();
    }
  }

  @Test
  void aMissingSchemaIsRefused() {
    try (TestPostgres server = TestPostgres.create()) {
      assertThatThrownBy(() -> open(server.url() + "?currentSchema=absent"))
          .hasMessageContaining("has no schema");
    }
  }

  @Test
  void aDatabaseThatCannotStoreEveryIdIsRefused() {
    try (TestPostgres server =
        TestPostgres.create("encoding 'LATIN1' locale 'C' template template0")) {
      assertThatThrownBy(() -> open(server.url())).hasMessageContaining("not in UTF-8");
    }
  }

  @Test
  void aFailedLoginNamesTheServerAndNotThePassword() {
    try (TestPostgres server = TestPostgres.create()) {
      Problem problem =
          catchThrowableOfType(
              Problem.class, () -> open(server.url() + "?user=absent&password=hunter2"));

      StringWriter trace = new StringWriter();
      problem.printStackTrace(new PrintWriter(trace));
      assertThat(problem.reason()).contains(PostgresUrl.parse(server.url()).toString());
      assertThat(trace.toString()).doesNotContain("hunter2");
    }
  }

  @Test
  void aServerErrorQuotesNoRow() {
    try (TestPostgres server = TestPostgres.create();
        Ledger ledger = open(server.url())) {
      server.execute("alter table staygone_record add check (generation < 9)");

      Problem problem = catchThrowableOfType(Problem.class, () -> delete(ledger, "ada@home"));

      StringWriter trace = new StringWriter();
      problem.printStackTrace(new PrintWriter(trace));
      assertThat(problem.reason()).contains("check constraint");
      assertThat(trace.toString()).doesNotContain("ada@home");
    }
  }

  @Test
  void commitsAreDurableWhateverTheServersDefault() {
    try (TestPostgres server = TestPostgres.create();
        Database database =
            new PostgresDatabase(server.url() + "?options=-c%20synchronous_commit%3Doff")) {
      String setting =
          database.write(
              connection -> {
                try (Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("show synchronous_commit")) {
                  return row.next() ? row.getString(1) : "";
                } catch (SQLException e) {
                  throw new IllegalStateException(e);
                }
              });

      assertThat(setting).isEqualTo("on");
    }
  }

  @Test
  void aJobThatLostItsLockStopsAndOtherWorkGoesOn() {
    try (TestPostgres server = TestPostgres.create();
        Ledger ledger = open(server.url());
        Ledger other = open(server.url())) {
      ExecutorService bystander = Executors.newSingleThreadExecutor();
      CompletableFuture.runAsync(() -> delete(ledger, "before"), bystander).join();
      SourceLedger shop = ledger.source("shop", false, SourcePolicy.DEFAULT);
      try (Locks.Held unused = ledger.locks().acquire("job")) {
        assertThat(ledger.locks().otherHolder("job")).isEmpty();
        assertThat(other.locks().otherHolder("job").orElseThrow())
            .contains("process " + ProcessHandle.current().pid());
        server.execute(
            """
          select pg_terminate_backend(pid, 10000) from pg_stat_activity
          where datname = current_database() and application_name like 'staygone process%'""");

        assertThatThrownBy(() -> shop.write(tx -> true))
            .hasMessageContaining("lost its connection");
        try (BackgroundTask<Outcome> helper =
            BackgroundTask.onItsOwnThread(() -> delete(ledger, "a"))) {
          assertThatThrownBy(helper::get).hasMessageContaining("lost its connection");
        }
        assertThat(CompletableFuture.supplyAsync(() -> delete(ledger, "b"), bystander).join())
            .isEqualTo(Outcome.DELETED);
      } finally {
        bystander.shutdown();
      }
      assertThat(ledger.locks().losses()).isEqualTo(1);
      assertThat(delete(ledger, "a")).isEqualTo(Outcome.DELETED);
    }
  }

  @Test
  void locksWorkAgainAfterTheirConnectionIsCut() {
    try (TestPostgres server = TestPostgres.create();
        Database database = new PostgresDatabase(server.url());
        Database other = new PostgresDatabase(server.url())) {
      Locks.Held lost = database.locks().acquire("job");
      server.execute(
          """
          select pg_terminate_backend(pid, 10000) from pg_stat_activity
          where datname = current_database() and pid <> pg_backend_pid()""");

      assertThatThrownBy(() -> database.locks().acquire("next"))
          .hasMessageContaining("lost its connection");
      lost.close();
      try (Locks.Held unused = database.locks().acquire("next")) {
        assertThat(other.locks().tryAcquire("next")).isEmpty();
        assertThat(database.locks().tryAcquire("job")).isPresent();
      }
    }
  }
}
