package dev.staygone.app.pagers;

import static dev.staygone.app.pagers.Receiver.NO_ANSWER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import dev.staygone.alert.Pager;
import dev.staygone.alert.Pager.Message;
import dev.staygone.spi.Problem;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookPagerTest {

  private static final String SECRET = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";
  private static final Instant RAISED = Instant.parse("2026-03-01T10:00:00Z");

  @RegisterExtension final Receiver receiver = new Receiver(204);
  private final List<Receiver.Post> posts = receiver.posts;
  private final Queue<Integer> statuses = receiver.statuses;

  @Test
  void postsThePageAndSignsItsExactBytes() {
    Pager pager = open(Map.of("secret", SECRET));
    assertThat(posts).isEmpty();

    pager.send(page("page-7", false));

    assertThat(posts).hasSize(1);
    assertThat(posts.get(0).body())
        .isEqualTo(
            """
            {"id":"page-7","incident":"halt-wiki","status":"firing","kind":"halt",\
            "subject":"wiki","summary":"Source \\"wiki\\" halted: café.",\
            "next_step":"Run: staygone review list","raised_at":"2026-03-01T10:00:00Z"}\
            """);
    Headers headers = posts.get(0).headers();
    assertThat(headers.getFirst("Content-Type")).isEqualTo("application/json");
    assertThat(headers.getFirst("webhook-id")).isEqualTo("page-7");
    assertThat(headers.getFirst("webhook-timestamp")).isEqualTo("1772359260");
    // Worked out with Python's hmac module.
    assertThat(headers.getFirst("webhook-signature"))
        .isEqualTo("v1,RXx/TW8/yp+cVI0s+Ov9r2f0xbReCxrkPncQviETtDU=");
  }

  @Test
  void aResolutionSaysSoAndNoSecretMeansNoSignature() {
    open(Map.of()).send(page("é.\n", true));

    assertThat(posts.get(0).body()).contains("\"status\":\"resolved\"");
    assertThat(posts.get(0).headers().getFirst("webhook-id")).isEqualTo("w6kuCg");
    assertThat(posts.get(0).headers().getFirst("webhook-signature")).isNull();
  }

  @Test
  void sendsItsHeadersAndRefusesOneThatSpansLines() {
    open(Map.of("headers", Map.of("Authorization", "Bearer hush"))).send(page("page-7", false));

    assertThat(posts.get(0).headers().getFirst("Authorization")).isEqualTo("Bearer hush");
    assertThatThrownBy(() -> open(Map.of("headers", Map.of("X-Key", "hush\nX-Other: 1"))))
        .hasMessageContaining("alerts.oncall.headers.X-Key")
        .hasMessageNotContaining("hush")
        .hasNoCause();
  }

  @Test
  void retriesUnderTheSameId() {
    statuses.addAll(List.of(503, 429));

    open(Map.of()).send(page("page-7", false));

    assertThat(posts)
        .extracting(post -> post.headers().getFirst("webhook-id"))
        .containsExactly("page-7", "page-7", "page-7");
  }

  @ParameterizedTest
  @CsvSource({"500, 3", "400, 1", "410, 1", "307, 1"})
  void onlyA2xxIsAccepted(int status, int attempts) {
    statuses.addAll(List.of(status, status, status));

    assertThatThrownBy(() -> open(Map.of()).send(page("page-7", false)))
        .isInstanceOf(Problem.class)
        .hasMessage("The pager answered HTTP " + status + ".");
    assertThat(posts).hasSize(attempts);
  }

  @Test
  void aSilentServiceTimesOutWithoutNamingTheUrl() {
    statuses.addAll(List.of(NO_ANSWER, NO_ANSWER, NO_ANSWER));
    JsonPoster poster =
        new JsonPoster(
            HttpRequest.newBuilder(URI.create(receiver.url())).build(), Duration.ofMillis(100));

    assertThatThrownBy(() -> poster.post(new byte[0], Map::of))
        .hasMessage("The pager did not answer within 0.1s.")
        .hasNoCause();
  }

  @Test
  void interruptionEndsTheSend() {
    statuses.add(NO_ANSWER);
    Pager pager = open(Map.of());
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> pager.send(page("page-7", false))).hasMessageContaining("interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "type=hush",
        "url=hush",
        "url=http://me:hush@127.0.0.1/",
        "secret=hush!",
        "secret=whsec_hush",
        "secret=",
        "secert=hush"
      })
  void aWrongSettingIsNamedAndNotQuoted(String setting) {
    String[] parts = setting.split("=", 2);

    receiver.assertRefused("webhook", Map.of(parts[0], parts[1]), parts[0]);
  }

  private Pager open(Map<String, ?> settings) {
    return receiver.open("webhook", settings, Clock.fixed(RAISED.plusSeconds(60), ZoneOffset.UTC));
  }

  private static Message page(String id, boolean resolved) {
    String summary = "Source \"wiki\" halted: café.";
    return new Message(
        id, "halt-wiki", "halt", "wiki", summary, "Run: staygone review list", RAISED, resolved);
  }
}
