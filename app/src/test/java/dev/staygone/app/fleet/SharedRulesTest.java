package dev.staygone.app.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.app.Home;
import dev.staygone.app.QuietLog;
import dev.staygone.engine.Engine;
import dev.staygone.engine.PassSteps;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.reconcile.SharedPass;
import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.registry.RegisteredSource;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The limits that hold across machines, with a test in place of the scheduler. */
@Timeout(180)
class SharedRulesTest {
  @RegisterExtension final Home home = new Home();

  private Machines machines;
  private List<Engine> engines;
  private List<PassSteps> steps;

  private void load(int pages, Map<String, ?> settings) {
    machines = new Machines(home, pages);
    machines.command(0, "sync");
    machines.source.putAll(settings);
    engines = Stream.of("a", "b", "c").map(name -> machines.open(name).engine()).toList();
    steps =
        engines.stream()
            .map(
                engine ->
                    new PassSteps(
                        engine,
                        (RegisteredSource.Pulled) engine.sources().named("wiki"),
                        new QuietLog()))
            .toList();
    machines.wiki.forgetCalls();
  }

  private SharedPass.Begun begin() {
    engines.get(0).sources().named("wiki").ledger().update(tx -> Buckets.in(tx).demandPass());
    return steps.get(0).begin().pass();
  }

  private SharedPass.Listed list(SharedPass.Begun pass) {
    Queue<SharedPass.Listed> parts = new ConcurrentLinkedQueue<>();
    engines
        .get(0)
        .workspace()
        .inParallel(pass.buckets(), bucket -> parts.add(steps.get(bucket % 3).list(pass, bucket)));
    return parts.stream().reduce(SharedPass.Listed.NOTHING, SharedPass.Listed::plus);
  }

  private List<String> endings() throws SQLException {
    return Machines.column(machines.ledger, "select ending from staygone_pass order by slot");
  }

  @Test
  void machinesTakeTheirTurnsFromOneRateLimit() {
    load(24, Map.of("rate_limit", "10/s"));
    SharedPass.Begun pass = begin();
    long began = System.nanoTime();

    list(pass);

    List<Call> calls = machines.wiki.calls();
    assertThat(calls).hasSize(24).extracting(Machines::machineOf).containsOnly("a", "b", "c");
    long[] arrivals = calls.stream().mapToLong(Call::nanos).sorted().toArray();
    for (int i = 0; i < arrivals.length; i++) {
      assertThat(Duration.ofNanos(arrivals[i] - began))
          .isGreaterThanOrEqualTo(Duration.ofMillis(100L * i));
    }
  }

  @Test
  void oneMachinesRetryAfterHoldsTheOthers() {
    load(24, Map.of("rate_limit", "100/s", "retry", Map.of("attempts", 1, "max_wait", "1s")));
    SharedPass.Begun pass = begin();
    machines.wiki.fault(call -> Reply.status(429).header("Retry-After", "600"));

    steps.forEach(machine -> assertThat(machine.list(pass, 1).buckets()).isEmpty());

    assertThat(machines.wiki.calls()).hasSize(1);
  }

  @Test
  void theCapCountsWhatEveryMachineFoundMissing() throws SQLException {
    load(120, Map.of());
    machines.wiki.remove(machines.wiki.ids().subList(0, 11).toArray(String[]::new));
    SharedPass.Begun pass = begin();

    steps.get(1).finish(pass, list(pass));

    assertThat(endings()).containsExactly("complete", "halted");
    assertThat(machines.command(3, "status").at("/sources/wiki/live").asInt()).isEqualTo(120);
  }

  @Test
  void aBucketThatFailedProvesNothingAndEachStepMayBeRepeated() throws SQLException {
    load(120, Map.of("retry", Map.of("attempts", 1)));
    String failing = String.valueOf(FakeWiki.bucket("p0001", Machines.BUCKETS));
    machines.wiki.remove("p0001", "p0002");
    machines.wiki.fault(
        call -> failing.equals(call.query().get("bucket")) ? Reply.status(503) : null);
    SharedPass.Begun pass = begin();
    assertThat(steps.get(2).begin().pass()).isEqualTo(pass);
    assertThat(list(pass).buckets()).hasSize(23);
    machines.wiki.forgetCalls();
    SharedPass.Listed listed = list(pass);
    assertThat(machines.wiki.calls()).hasSize(1);

    steps.forEach(machine -> machine.finish(pass, listed));

    assertThat(endings()).hasSize(2);
    assertThat(machines.command(0, "list", "wiki").findValuesAsText("id"))
        .hasSize(119)
        .contains("p0001");
    assertThat(Machines.column(machines.ledger, "select id from staygone_listed")).isEmpty();
  }

  @Test
  void aCommandsPassTakesThePlaceOfTheWorkers() throws SQLException {
    load(120, Map.of());
    SharedPass.Begun pass = begin();
    SharedPass.Listed listed = list(pass);

    machines.command(0, "reconcile");
    steps.get(1).finish(pass, listed);

    assertThat(list(pass).buckets()).isEmpty();
    assertThat(endings()).containsExactly("complete", "complete");
    assertThat(home.folder.resolve("desk/.staygone/listings")).doesNotExist();
  }

  @Test
  void anErasureReachesAListingThatIsUnderWayAndThePassGoesOn() throws SQLException {
    load(120, Map.of());
    SharedPass.Begun pass = begin();
    int late = FakeWiki.bucket("p0002", Machines.BUCKETS) + 1;
    SharedPass.Listed early =
        list(
            new SharedPass.Begun(
                pass.number(),
                pass.buckets().stream().filter(id -> id != late).toList(),
                Set.of()));
    assertThat(machines.tablesWith("p0001")).contains("staygone_listed");
    // The second is erased while its page is on its way.
    machines.wiki.beforeReply(
        call -> {
          if (call.lists(0)) {
            machines.command(0, "erase", "wiki", "p0001", "p0002");
          }
        });

    SharedPass.Listed all = early.plus(steps.get(1).list(pass, late));

    assertThat(machines.tablesWith("p0001")).isEmpty();
    assertThat(machines.tablesWith("p0002")).isEmpty();
    steps.get(2).finish(pass, all);
    assertThat(endings()).containsExactly("complete", "complete");
  }

  @Test
  void aNewMachineReplaysTheJournalOverALedgerFromABackup() throws SQLException {
    machines = new Machines(home, 5);
    machines.command(0, "sync");
    TestPostgres backup =
        home.own(
            TestPostgres.create(
                "template "
                    + Machines.column(machines.ledger, "select current_database()").get(0)));
    machines.command(0, "delete", "wiki", "p0001");
    machines.command(0, "erase", "wiki", "p0002");

    machines.ledgerUrl = backup.url();
    machines.open("new").close();

    assertThat(machines.command(0, "list", "wiki").findValuesAsText("id"))
        .containsExactlyInAnyOrder("p0000", "p0003", "p0004");
    assertThat(machines.mirrored()).containsExactly("p0000", "p0003", "p0004");
  }

  @Test
  void noSnapshotIsLeftWhereAnotherMachineCannotEraseIt() {
    machines = new Machines(home, 1);

    assertThat(machines.command(2, "snapshot", "create", "eval").toString())
        .contains("could not reach");
    home.write("a/.staygone/snapshots/old.jsonl", "");
    assertThatThrownBy(() -> machines.open("a").service(new QuietLog()))
        .hasMessageContaining("has snapshots");
  }
}
