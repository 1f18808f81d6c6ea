package dev.staygone.app.pagers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.staygone.alert.Pager;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Stands in for a paging service on loopback, and keeps what it is sent. */
final class Receiver implements BeforeEachCallback, AfterEachCallback {
  static final int NO_ANSWER = 0;

  record Post(String path, Headers headers, String body) {
    JsonNode json() {
      return parse(body);
    }
  }

  final List<Post> posts = new CopyOnWriteArrayList<>();

  /** The next answers. Once they are used up, it accepts everything. */
  final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();

  private final int accepted;
  private HttpServer server;

  Receiver(int accepted) {
    this.accepted = accepted;
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          posts.add(
              new Post(exchange.getRequestURI().getPath(), exchange.getRequestHeaders(), body));
          int status = Objects.requireNonNullElse(statuses.poll(), accepted);
          if (status != NO_ANSWER) {
            exchange.getResponseHeaders().set("Location", "/elsewhere");
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
          }
        });
    server.start();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    server.stop(0);
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook/hush";
  }

  /** Opens a pager that posts here, unless the settings give another url. */
  Pager open(String type, Map<String, ?> settings, Clock clock) {
    Map<String, Object> all = new HashMap<>(Map.of("type", type, "url", url()));
    all.putAll(settings);
    return Pagers.open(Settings.of("alerts.oncall", all, Path.of(".")), clock);
  }

  void assertRefused(String type, Map<String, ?> settings, String key) {
    assertThatThrownBy(() -> open(type, settings, Clock.systemUTC()))
        .isInstanceOfSatisfying(Problem.class, problem -> assertThat(problem.isBadInput()).isTrue())
        .hasMessageContaining("'alerts.oncall." + key + "'")
        .hasMessageNotContaining("hush");
  }

  static JsonNode parse(String json) {
    try {
      return new ObjectMapper().readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
