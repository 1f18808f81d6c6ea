package dev.staygone.app.pagers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.alert.Pager;
import dev.staygone.alert.Pager.Message;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlertmanagerPagerTest {
  private static final String TEXT = "\"wiki\" {{ .Labels }} <b>é😀\\\n";

  @RegisterExtension final Receiver receiver = new Receiver(200);
  private final String incident = UUID.randomUUID().toString();
  private final Instant raised = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(60);

  @ParameterizedTest
  @ValueSource(strings = {"", "/", "/api/v2/alerts", "/api/v2/alerts/"})
  void theUrlMayHaveAPrefixOrNameTheEndpoint(String ending) {
    receiver
        .open("alertmanager", Map.of("url", receiver.url() + ending), Clock.systemUTC())
        .send(page(incident, TEXT, false));

    assertThat(receiver.posts).map(Receiver.Post::path).containsExactly("/hook/hush/api/v2/alerts");
  }

  @Test
  void aWrongSettingIsNamedAndNotQuoted() {
    receiver.assertRefused("alertmanager", Map.of("url", receiver.url() + "?hush"), "url");
    receiver.assertRefused("alertmanager", Map.of("labels", Map.of("a-b", "hush")), "labels.a-b");
    receiver.assertRefused("alertmanager", Map.of("labels", Map.of("kind", "hush")), "labels.kind");
  }

  /** Needs the server that {@code .ci/alertmanager} starts. */
  @Nested
  class OnARealServer {
    private final String url = System.getenv("STAYGONE_TEST_ALERTMANAGER");

    @BeforeEach
    void needsTheServer() {
      assumeTrue(url != null || "true".equals(System.getenv("CI")), "no Alertmanager is set");
      assertThat(url).as("STAYGONE_TEST_ALERTMANAGER, which CI must set").isNotBlank();
    }

    @Test
    void repeatsAreOneAlertThatOutlastsAWeekend() throws Exception {
      Pager pager = open(Duration.ZERO);

      pager.send(page(incident, "Halted.", false));
      pager.send(page(incident, TEXT, false));

      JsonNode alerts = firing(incident);
      assertThat(alerts).hasSize(1);
      JsonNode alert = alerts.get(0);
      assertThat(alert.get("labels"))
          .isEqualTo(
              new ObjectMapper()
                  .valueToTree(
                      Map.of(
                          "alertname", "Staygone",
                          "incident", incident,
                          "kind", "halt",
                          "subject", TEXT,
                          "severity", "critical",
                          "team", "search")));
      assertThat(alert.at("/annotations/summary").asText()).isEqualTo(TEXT);
      assertThat(alert.at("/annotations/description").asText()).isEqualTo("Look.");
      assertThat(Instant.parse(alert.get("startsAt").asText())).isEqualTo(raised);
      assertThat(Instant.parse(alert.get("endsAt").asText()))
          .isAfter(raised.plus(Duration.ofDays(4)));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4, -4})
    void aResolutionEndsOnlyItsOwnAlertThoughClocksDiffer(int minutesAhead) throws Exception {
      Pager pager = open(Duration.ofMinutes(minutesAhead));
      pager.send(page(incident, "Halted.", false));
      pager.send(page(incident + "-other", "Halted.", false));

      pager.send(page(incident, "It is over.", true));

      assertThat(firing(incident)).isEmpty();
      assertThat(firing(incident + "-other")).hasSize(1);

      pager.send(page(incident, "Halted again.", false));

      assertThat(firing(incident)).hasSize(1);
    }

    private Pager open(Duration ahead) {
      return receiver.open(
          "alertmanager",
          Map.of("url", url, "labels", Map.of("team", "search")),
          Clock.offset(Clock.systemUTC(), ahead));
    }

    private JsonNode firing(String key) throws IOException, InterruptedException {
      URI alerts = URI.create(url + "/api/v2/alerts?filter=incident%3D" + key);
      HttpResponse<String> response =
          HttpClient.newHttpClient()
              .send(HttpRequest.newBuilder(alerts).build(), HttpResponse.BodyHandlers.ofString());
      assertThat(response.statusCode()).isEqualTo(200);
      return Receiver.parse(response.body());
    }
  }

  private Message page(String key, String summary, boolean resolved) {
    return new Message(summary, key, "halt", TEXT, summary, "Look.", raised, resolved);
  }
}
