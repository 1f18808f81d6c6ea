package dev.staygone.ledger;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.staygone.api.SourceWriter;
import dev.staygone.api.Verdict;
import dev.staygone.api.Write;
import dev.staygone.fixtures.TestLedger;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gate within an application's own transaction, beside a table of its own. */
abstract class LibraryCases {
  private final SharedLedger ledger;
  private final PushedSourceDriver shop;
  private final String table;
  private final SourceWriter writer;
  private final Connection connection;

  LibraryCases(SharedLedger ledger) throws SQLException {
    this.ledger = ledger;
    shop =
        new PushedSourceDriver(
            ledger,
            new SourcePolicy(
                Duration.ofDays(30),
                null,
                true,
                new SourcePolicy.Stop(3, Duration.ofDays(36_500), 3, 1)));
    table = "category_" + shop.source.id();
    ledger.place.execute("create table " + table + " (id text primary key)");
    writer =
        SourceWriter.open(ledger.place.url(), ledger.place.keyFile(), shop.source.name(), "app");
    connection = begin(ledger.place);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  private static Connection begin(TestLedger place) throws SQLException {
    Connection connection = place.connect();
    connection.setAutoCommit(false);
    return connection;
  }

  private Verdict save(Connection on, String id, long generation) throws SQLException {
    return follow(
        on,
        writer.write(on, Write.of(id, generation, id + " " + generation)),
        "insert into %s values (?) on conflict do nothing",
        id);
  }

  private Verdict remove(Connection on, String id, long generation) throws SQLException {
    return follow(on, writer.delete(on, id, generation), "delete from %s where id = ?", id);
  }

  private Verdict follow(Connection on, Verdict verdict, String sql, String id)
      throws SQLException {
    if (verdict.accepted()) {
      try (PreparedStatement statement = on.prepareStatement(sql.formatted(table))) {
        statement.setString(1, id);
        statement.executeUpdate();
      }
    }
    return verdict;
  }

  private long ownRows() {
    return ledger.place.number("select count(*) from " + table);
  }

  @Test
  void theVerdictAndTheApplicationsWriteCommitOrRollBackTogether() throws SQLException {
    assertThat(save(connection, "a", 1).outcome()).isEqualTo(Verdict.Outcome.APPLIED);
    assertThat(shop.view.live()).isEmpty();
    connection.commit();
    assertThat(ownRows()).isOne();
    assertThat(shop.view.due()).hasSize(1);

    assertThat(remove(connection, "a", 2).outcome()).isEqualTo(Verdict.Outcome.DELETED);
    connection.rollback();

    assertThat(ownRows()).isOne();
    assertThat(shop.send(shop.write("a", 1))).isEqualTo("unchanged");
  }

  @Test
  void aStaleWriteReachesNoTableAndIsLogged() throws SQLException {
    shop.send(shop.delete("a", 9));

    assertThat(save(connection, "a", 7).reason()).contains("older_than_witness");
    connection.commit();

    assertThat(ownRows()).isZero();
    assertThat(shop.view.rejections()).extracting(Rejections.Rejection::by).containsExactly("app");
  }

  @Test
  void onlyATrustedWriterRecreates() throws SQLException {
    Write again = Write.of("a", 10, "").recreating();
    writer.delete(connection, "a", 9);

    assertThat(writer.write(connection, again).reason()).contains("untrusted_marker");
    assertThat(writer.trustedToRecreate().write(connection, again).accepted()).isTrue();
  }

  @Test
  void theRulesAreThoseOfTheConfig() throws SQLException {
    writer.write(connection, Write.of("rake", 5, "").withParent("garden", 1));
    writer.delete(connection, "garden", 2);
    save(connection, "mug", 5);
    assertThat(save(connection, "mug", 4).outcome()).isEqualTo(Verdict.Outcome.REJECTED);
    assertThat(save(connection, "mug", 3).outcome()).isEqualTo(Verdict.Outcome.REJECTED);

    assertThat(save(connection, "mug", 6).outcome()).isEqualTo(Verdict.Outcome.REFUSED);
    assertThat(remove(connection, "mug", 6).outcome()).isEqualTo(Verdict.Outcome.DELETED);
    connection.commit();
    assertThat(shop.view.standing("rake")).isEqualTo("deleted at 5");
  }

  @Test
  void aFailedCallLeavesNothingEvenIfTheApplicationCommits() throws SQLException {
    save(connection, "earlier", 1);
    try (Statement statement = connection.createStatement()) {
      statement.execute("alter table staygone_outbox rename to staygone_away");
      assertThatThrownBy(() -> save(connection, "a", 1)).isInstanceOf(SQLException.class);
      statement.execute("alter table staygone_away rename to staygone_outbox");
    }
    connection.commit();

    assertThat(shop.view.live()).containsExactly("earlier");
  }

  @Test
  void aSnapshotFromBeforeADeletionFailsRatherThanRevives() throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("select count(*) from " + table)) {
      assertThat(rows.next()).isTrue();
    }
    shop.send(shop.delete("a", 9));

    SQLException failure = catchThrowableOfType(SQLException.class, () -> save(connection, "a", 7));

    // SQLite has no states, and its code 5 is "busy".
    assertThat(requireNonNullElse(failure.getSQLState(), "code " + failure.getErrorCode()))
        .isIn("40001", "code 5");
    connection.rollback();
    assertThat(save(connection, "a", 7).outcome()).isEqualTo(Verdict.Outcome.REJECTED);
  }

  @Test
  void racingApplicationsLeaveTheirTableAsTheLedger() {
    CyclicBarrier start = new CyclicBarrier(2);

    new Workspace(ledger.workspace.dataDir(), 2, Progress.NONE)
        .inParallel(
            List.of(true, false),
            deleting -> {
              try (Connection own = begin(ledger.place)) {
                for (int i = 0; i < 30; i++) {
                  start.await(60, TimeUnit.SECONDS);
                  Verdict verdict = deleting ? remove(own, "id" + i, 9) : save(own, "id" + i, 7);
                  own.commit();
                  assertThat(verdict.outcome()).isNotEqualTo(Verdict.Outcome.REFUSED);
                }
              } catch (SQLException
                  | InterruptedException
                  | BrokenBarrierException
                  | TimeoutException e) {
                throw new IllegalStateException(e);
              }
            });

    assertThat(ownRows()).isZero();
    assertThat(shop.view.live()).isEmpty();
  }

  @Test
  void autoCommitAndUnusableIdsAreRefused() throws SQLException {
    connection.setAutoCommit(true);

    assertThatThrownBy(() -> save(connection, "a", 1)).hasMessageContaining("setAutoCommit(false)");
    assertThatThrownBy(() -> writer.delete(connection, "a\0", 1))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "update staygone_ledger set id = 'other' | another ledger",
        "update staygone_ledger set moved_to = 'there' | moved to there",
        "update staygone_schema set version = '1000' | schema version 1000"
      })
  void aLedgerThatIsNoLongerTheOneOpenedIsRefused(String change, String complaint)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(change);
    }

    assertThatThrownBy(() -> save(connection, "a", 1))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining(complaint);
  }
}
