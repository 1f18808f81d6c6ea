package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.config.Config;
import dev.staygone.app.operations.Installation;
import dev.staygone.engine.RunReport;
import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.operations.Operations;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.work.Progress;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Faults between the source, the ledger and a sink, each taken through the whole product. */
class FieldFaultsTest {
  @RegisterExtension final Home home = new Home();

  /** Operations whose index takes its changes through this function. */
  private Operations operationsWith(BiFunction<Sink, List<Sink.Change>, Set<Hash>> apply) {
    Config config = Config.read(home.folder.resolve("staygone.yaml"), home.environment, home.clock);
    Sink real = config.sinks().get("index");
    config
        .sinks()
        .put(
            "index",
            (Sink)
                Proxy.newProxyInstance(
                    Sink.class.getClassLoader(),
                    new Class<?>[] {Sink.class},
                    (proxy, method, args) ->
                        switch (method.getName()) {
                          case "apply" ->
                              apply.apply(
                                  real,
                                  ((List<?>) args[0])
                                      .stream().map(Sink.Change.class::cast).toList());
                          // Numbered batches would go round the function.
                          case "batchMarks" -> Optional.empty();
                          default -> method.invoke(real, args);
                        }));
    return home.own(Installation.open(config, home.clock, Progress.NONE, problem -> {}))
        .inlineOperations();
  }

  /** The sink's write is made, and the ledger never hears of it. */
  private Operations diesAfterEachSinkWrite() {
    return operationsWith(
        (sink, changes) -> {
          sink.apply(changes);
          // Delivery survives a sink's exception, but not the death of its process.
          throw new InternalError("killed");
        });
  }

  @Test
  void anItemThatFailsInsideAnAcceptedBatchStaysQueuedAndIsRetried() {
    FakeWiki wiki = home.syncedWiki(20, Map.of());
    wiki.remove("p0001", "p0002", "p0003");
    Hash stuck = home.open().engine().sources().named("wiki").ledger().keyOf("p0002");
    Operations operations =
        operationsWith(
            (sink, changes) -> {
              sink.apply(changes.stream().filter(change -> !change.key().equals(stuck)).toList());
              return Set.of(stuck);
            });

    assertThat(operations.sources().reconcile("wiki", false).worst())
        .isEqualTo(RunReport.Status.INCOMPLETE);
    assertThat(home.indexed("topic0001 topic0002 topic0003")).containsExactly(stuck.toString());
    assertThat(operations.status().current().sinks().get("index").backlog()).isOne();

    home.report(0, "sync");
    assertThat(home.indexed("page")).hasSize(17);
  }

  @Test
  void killedAfterTheSinkWriteAndThenDeleted() {
    FakeWiki wiki = home.syncedWiki(5, Map.of());
    wiki.put("d", "doomed");
    assertThatThrownBy(() -> diesAfterEachSinkWrite().sources().sync("wiki")).hasMessage("killed");
    assertThat(home.indexed("doomed")).hasSize(1);

    wiki.remove("d");
    home.report(0, "reconcile");

    assertThat(home.indexed("doomed")).isEmpty();
  }

  @Test
  void killedAfterTheSinkDeleteAndThenRestored() {
    FakeWiki wiki = home.syncedWiki(5, Map.of("recreate", "trusted"));
    wiki.trash("p0001");
    assertThatThrownBy(() -> diesAfterEachSinkWrite().sources().reconcile("wiki", false))
        .hasMessage("killed");
    assertThat(home.indexed("topic0001")).isEmpty();

    wiki.untrash("p0001");
    home.report(0, "reconcile");

    assertThat(home.found("topic0001")).containsExactly("p0001");
  }

  @Test
  void aWorkerThatReadBeforeAnOperatorsDeletionCannotUndoIt() {
    FakeWiki wiki = home.syncedWiki(5, Map.of("recreate", "trusted"));
    wiki.put("p0001", "stale");
    wiki.beforeReply(
        call -> {
          if (call.fetches("p0001")) {
            wiki.beforeReply(later -> {});
            wiki.remove("p0001");
            home.json(0, "delete", "wiki", "p0001");
          }
        });

    JsonNode report = home.report(0, "sync");

    assertThat(report.get("applied").asInt() + report.get("held").asInt()).isZero();
    assertThat(wiki.calls(Call.Kind.FETCH))
        .filteredOn(call -> call.fetches("p0001"))
        .as("asked again")
        .hasSize(2);
    assertThat(home.indexed("stale topic0001")).isEmpty();
  }

  @Test
  void aServerThatSendsHalfOfWhatWasAskedIsStillReadToItsEnd() {
    FakeWiki wiki = home.own(FakeWiki.start(120));
    wiki.largestPage(50);
    Map<String, Object> list =
        Map.of(
            "url",
            "/pages?limit=100",
            "items",
            "/items",
            "id",
            "/id",
            "version",
            "/version",
            "offset",
            Map.of("param", "offset"));
    home.configure("sources: {wiki: " + wiki.sourceYaml(Map.of("list", list)) + "}");

    assertThat(home.report(0, "reconcile").at("/reconcile/listed").asInt()).isEqualTo(120);

    assertThat(wiki.calls(Call.Kind.LIST))
        .map(call -> call.query().get("offset"))
        .containsExactly("0", "50", "100", "120");
  }
}
