package dev.staygone.app.pagers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.staygone.spi.Pager;
import dev.staygone.spi.Pager.Page;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookPagerTest {
  private static final int NO_ANSWER = 0;
  private static final String SECRET = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";
  private static final Instant RAISED = Instant.parse("2026-03-01T10:00:00Z");

  private record Post(Headers headers, String body) {}

  private final List<Post> posts = new CopyOnWriteArrayList<>();
  private final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();
  private HttpServer server;
  private String url;

  @BeforeEach
  void listen() throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          posts.add(new Post(exchange.getRequestHeaders(), body));
          int status = Objects.requireNonNullElse(statuses.poll(), 204);
          if (status != NO_ANSWER) {
            exchange.getResponseHeaders().set("Location", "/elsewhere");
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
          }
        });
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort() + "/hook/hush";
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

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
    Poster poster =
        new Poster(HttpRequest.newBuilder(URI.create(url)).build(), Duration.ofMillis(100));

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

    assertThatThrownBy(() -> open(Map.of(parts[0], parts[1])))
        .isInstanceOfSatisfying(Problem.class, problem -> assertThat(problem.isBadInput()).isTrue())
        .hasMessageContaining("alerts.oncall." + parts[0])
        .hasMessageNotContaining("hush");
  }

  private Pager open(Map<String, ?> settings) {
    Map<String, Object> all = new HashMap<>(Map.of("type", "webhook", "url", url));
    all.putAll(settings);
    return Pagers.open(
        Settings.of("alerts.oncall", all, Path.of(".")),
        Clock.fixed(RAISED.plusSeconds(60), ZoneOffset.UTC));
  }

  private static Page page(String id, boolean resolved) {
    String summary = "Source \"wiki\" halted: café.";
    return new Page(
        id, "halt-wiki", "halt", "wiki", summary, "Run: staygone review list", RAISED, resolved);
  }
}
