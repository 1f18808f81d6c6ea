package dev.staygone.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.staygone.app.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A wiki on loopback with a typical API: its change list only filters the pages that it still has,
 * so it never reports a deletion.
 */
final class DemoWiki implements AutoCloseable {
  static final List<String> SPACES = List.of("handbook", "engineering", "sales", "apollo");

  private static final List<String> TOPICS =
      List.of(
          "Onboarding",
          "Budget",
          "Roadmap",
          "Travel",
          "Security",
          "Suppliers",
          "Training",
          "Meetings",
          "Tools",
          "Hiring");
  private static final List<String> FORMS = List.of("guide", "checklist", "review", "questions");

  private final Map<String, Page> pages = new LinkedHashMap<>();
  private final Clock clock;
  private final HttpServer server;
  private boolean cut;

  private record Page(
      String id,
      String title,
      String body,
      Instant updated,
      int version,
      @Nullable List<String> readers) {}

  private record Items(List<Page> items) {}

  DemoWiki(Clock clock) throws IOException {
    this.clock = clock;
    for (String space : SPACES) {
      for (String topic : TOPICS) {
        for (String form : FORMS) {
          put(
              (space + "/" + topic + "-" + form).toLowerCase(Locale.ROOT),
              topic + " " + form,
              "The %s %s of the %s space.".formatted(topic.toLowerCase(Locale.ROOT), form, space),
              null);
        }
      }
    }
    put(
        "handbook/salary-bands",
        "Salary bands",
        "The salary bands for next year.",
        List.of("group:hr"));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  synchronized void put(String id, String title, String body, @Nullable List<String> readers) {
    // Backdated, so that the overlap of the next poll does not return the page by chance.
    pages.put(
        id,
        new Page(
            id,
            title,
            body,
            clock.instant().minus(Duration.ofDays(1)).minus(Duration.ofHours(pages.size())),
            1,
            readers));
  }

  /** Removes the pages whose ID has this prefix, and returns how many. */
  synchronized int remove(String prefix) {
    int before = pages.size();
    pages.keySet().removeIf(id -> id.startsWith(prefix));
    return before - pages.size();
  }

  /** Makes each space's listing end early, with no error. */
  synchronized void cutListing(boolean cut) {
    this.cut = cut;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Object found =
          find(
              exchange.getRequestURI().getPath(),
              URLDecoder.decode(
                  requireNonNullElse(exchange.getRequestURI().getRawQuery(), "")
                      .replaceFirst("^\\w+=", ""),
                  UTF_8));
      byte[] body = Json.text(requireNonNullElse(found, Map.of())).getBytes(UTF_8);
      exchange.sendResponseHeaders(found == null ? 404 : 200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private synchronized @Nullable Object find(String path, String parameter) {
    return switch (path) {
      case "/pages" ->
          new Items(
              pages.values().stream()
                  .filter(page -> page.id().startsWith(parameter + "/"))
                  .limit(cut ? 25 : Long.MAX_VALUE)
                  .toList());
      case "/changes" ->
          new Items(
              pages.values().stream()
                  .filter(page -> page.updated().isAfter(Instant.parse(parameter)))
                  .toList());
      default -> pages.get(parameter);
    };
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
