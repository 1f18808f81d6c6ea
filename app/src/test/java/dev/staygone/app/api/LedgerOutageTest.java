package dev.staygone.app.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.app.QuietLog;
import dev.staygone.app.Relay;
import dev.staygone.app.operations.Installation;
import dev.staygone.app.operations.LocalService;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.storage.lock.Locks;
import dev.staygone.window.WindowMonitor;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What callers and on-call get while the ledger cannot be used. */
@Timeout(180)
class LedgerOutageTest {
  @RegisterExtension final Home home = new Home();

  private Relay relay() throws IOException {
    return home.own(new Relay(home.own(TestPostgres.create()).url()));
  }

  @ParameterizedTest
  @EnumSource(names = {"CUT", "SILENT"})
  void theServicePagesAndFailsFast(Relay.Line outage) throws Exception {
    Relay relay = relay();
    Client api = new Client(home, "{catalog: {type: push}}\nledger: " + relay.url());
    LocalService service = home.own(api.installation.service(api.log));
    service.start();
    api.json(
        200,
        "job",
        "/api/v1/sources/catalog/batches",
        "{'records':[{'id':'a','generation':1,'text':'plain'}]}");
    Home.eventually(() -> api.send("app", "/api/v1/search?q=plain", null).body().contains("\"a\""));
    api.json(200, null, "/readyz", null);

    relay.set(outage);
    long began = System.nanoTime();
    ExecutorService callers = Executors.newFixedThreadPool(40);
    home.own(callers::shutdown);
    List<CompletableFuture<Integer>> searches =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> api.send("app", "/api/v1/search?q=plain", null).statusCode(),
                        callers))
            .limit(40)
            .toList();
    assertThat(searches.stream().map(CompletableFuture::join)).containsOnly(503);
    assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(Duration.ofSeconds(20));
    assertThat(api.json(503, null, "/readyz", null).toString()).doesNotContain("127.0.0.1");
    api.json(200, null, "/healthz", null);

    Home.eventually(
        () -> api.log.warnings.stream().anyMatch(line -> line.startsWith("the window clock")));
    assertThat(home.pages).isEmpty();
    home.clock.advance(Duration.ofMinutes(1));
    Home.eventually(() -> !home.pages.isEmpty());
    assertThat(home.pages.get(0).findValue("summary").asText()).contains("catalog");

    relay.set(Relay.Line.UP);
    Home.eventually(() -> home.pages.size() > 1);
    assertThat(home.paged()).containsExactly("ledger_down firing", "ledger_down resolved");
    Home.eventually(() -> api.send(null, "/readyz", null).statusCode() == 200);
  }

  @Test
  void syncsFromCronShareOneIncident() throws IOException {
    Relay relay = relay();
    home.configure("sources: {catalog: {type: push}}", "ledger: " + relay.url());
    home.json(0, "sync");

    relay.set(Relay.Line.CUT);
    home.json(1, "sync");
    assertThat(home.pages).isEmpty();
    for (int run = 0; run < 4; run++) {
      home.clock.advance(Duration.ofMinutes(5));
      home.json(1, "sync");
    }
    relay.set(Relay.Line.UP);
    home.json(0, "sync");
    home.json(0, "sync");

    assertThat(home.paged())
        .containsExactly("ledger_down firing", "ledger_down firing", "ledger_down resolved");
    assertThat(home.pages.stream().map(page -> page.findValue("incident")).distinct()).hasSize(1);
    assertThat(home.pages.stream().map(page -> page.findValue("id"))).doesNotHaveDuplicates();
  }

  @Test
  void aWindowClockThatWaitsForEverPages() throws Exception {
    home.configure("sources: {catalog: {type: push}}", "deletion_window: 4s");
    Installation installation = home.open();
    try (Locks.Held unused = installation.engine().ledger().locks().acquire(WindowMonitor.LOCK)) {
      home.own(installation.service(new QuietLog())).start();
      Home.eventually(() -> home.paged().contains("ledger_down firing"));
    }
    Home.eventually(() -> home.paged().contains("ledger_down resolved"));
  }

  @Test
  void thePageNamesTheProcessThatHoldsTheSourcesLock() throws Exception {
    FakeWiki wiki = home.syncedWiki(5, Map.of());
    CompletableFuture<Reply> never = new CompletableFuture<>();
    CompletableFuture<Boolean> listing = new CompletableFuture<>();
    home.own(() -> never.complete(Reply.status(500)));
    wiki.fault(call -> call.lists(0) && listing.complete(true) ? never.join() : null);
    Process stuck = home.start(List.of(), "reconcile");
    listing.join();

    home.clock.advance(Duration.ofHours(23));
    home.open().service(new QuietLog()).step();

    assertThat(home.paged()).containsExactly("at_risk firing");
    assertThat(home.pages.get(0).findValue("summary").asText()).contains("process " + stuck.pid());
    stuck.destroyForcibly().waitFor();
    assertThat(home.text(3, "status")).doesNotContain("process " + stuck.pid());
  }
}
