package dev.staygone.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.operations.Installation;
import dev.staygone.app.operations.LocalService;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The service's own timers, when the wall clock steps back. */
class ServiceClockTest {
  private static final Duration BACK = Duration.ofDays(-40);

  @RegisterExtension final Home home = new Home();
  private Installation installation;
  private LocalService service;

  @BeforeEach
  void serve() {
    home.configure(
        "sources: {catalog: {type: push}}",
        "heartbeat: {url: \"" + home.receiverUrl() + "/beat\"}");
    home.push(0, "job", "{'id':'first','generation':5}", "{'id':'second','generation':5}");
    installation = home.open();
    service = installation.service(new QuietLog());
    service.step();
  }

  private void after(Duration time) {
    home.clock.advance(time);
    service.step();
    service.step();
  }

  @Test
  void theHeartbeatKeepsItsPace() {
    after(BACK);
    int beats = home.heartbeats.get();

    after(Duration.ofSeconds(10));
    assertThat(home.heartbeats).hasValue(beats);
    after(Duration.ofMinutes(1));
    assertThat(home.heartbeats).hasValue(beats + 1);
  }

  @Test
  void anOpenPageIsStillRepeatedAndIsNotDatedAhead() {
    home.push(3, "job", "{'id':'first','generation':2}");
    after(BACK);
    home.pages.clear();

    after(Duration.ofMinutes(16));

    assertThat(home.paged()).containsExactly("pause firing");
    assertThat(Instant.parse(home.pages.get(0).findValue("raised_at").asText()))
        .isBefore(home.clock.instant());
  }

  @Test
  void erasuresGoOn() {
    home.run("erase", "catalog", "first", "--no-wait");
    after(Duration.ofSeconds(1));
    home.run("erase", "catalog", "second", "--no-wait");
    assertThat(installation.inlineOperations().erasureRequests().pending()).hasSize(1);

    after(BACK);

    assertThat(installation.inlineOperations().erasureRequests().pending()).isEmpty();
  }
}
