package dev.staygone.sources.confluence;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.Api;
import dev.staygone.sources.web.BaseUrl;
import dev.staygone.sources.web.Dialect;
import dev.staygone.sources.web.Fetcher;
import dev.staygone.sources.web.Json;
import dev.staygone.sources.web.LoopGuard;
import dev.staygone.sources.web.Response;
import dev.staygone.sources.web.Shape;
import dev.staygone.sources.web.Unexpected;
import dev.staygone.sources.web.Urls;
import dev.staygone.sources.web.Wording;
import dev.staygone.spi.Host;
import dev.staygone.spi.Settings;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends Confluence's requests, and follows its paging. */
final class Rest {
  private static final Wording WORDING = new Wording("base_url", "username and token");
  private static final int DOWN_AFTER = 3;

  private final BaseUrl base;
  private final Api api;
  private final Clock clock;
  private final AtomicInteger failuresInARow = new AtomicInteger();

  /** Takes one page of a list. */
  interface Pages {
    /**
     * Returns whether to read on.
     *
     * @param next the position of the next page, or null after the last
     */
    boolean accept(List<JsonNode> results, @Nullable String next) throws Unexpected;
  }

  private record SignIn(Wording wording, Map<String, String> credentials) implements Dialect {
    @Override
    public String toString() {
      return "SignIn";
    }
  }

  Rest(Settings settings, Host host, BaseUrl base) {
    this.base = base;
    this.clock = host.clock();
    String token = settings.required("token", "\"${CONFLUENCE_TOKEN}\"").strip();
    String header =
        settings
            .text("username")
            .map(
                name ->
                    "Basic "
                        + Base64.getEncoder().encodeToString((name + ":" + token).getBytes(UTF_8)))
            .orElse("Bearer " + token);
    api = new Api(settings, host, base, new SignIn(WORDING, Map.of("Authorization", header)));
  }

  /** Repeats a parameter for each value. */
  static String each(String name, List<String> values) {
    return values.stream()
        .map(value -> "&" + name + "=" + Urls.encode(value))
        .collect(Collectors.joining());
  }

  String location() {
    return base.canonical();
  }

  Fetcher fetcher() {
    return new Fetcher(api, new Random());
  }

  /** A fetch makes a lookup for each page, so retries stop while one after another fails. */
  Response get(String path) throws Unexpected {
    boolean failed = true;
    try {
      Response response = api.get(base.at(path), () -> failuresInARow.get() >= DOWN_AFTER);
      failed = response.mayPass();
      return response;
    } finally {
      if (failed) {
        failuresInARow.incrementAndGet();
      } else {
        failuresInARow.set(0);
      }
    }
  }

  JsonNode json(String path) throws Unexpected {
    return Shape.tree(get(path));
  }

  /**
   * Checks that the token still works, and returns the time on the server's clock. With a token
   * that has lapsed, Confluence may answer as it would a stranger: 404s and empty lists.
   */
  Instant confirmAccount() throws Unexpected {
    Response response = get("/rest/api/user/current");
    if (!Shape.text(Shape.tree(response), "/type").matches("known|user")) {
      throw new Unexpected(
          "Confluence does not accept the token, and treats the caller as anonymous",
          "Check username and token. The token may have expired or been revoked.");
    }
    return response.date().orElseGet(clock::instant);
  }

  /**
   * Reads a list up to the page that links to no other.
   *
   * @param path with a query
   * @param from a position that an earlier page gave, or null to begin
   */
  void list(String path, @Nullable String from, Pages pages) throws Unexpected {
    LoopGuard guard = new LoopGuard();
    for (String at = from == null ? "" : from; at != null; ) {
      JsonNode reply = json(path + at);
      List<JsonNode> results = Shape.items(reply, "/results");
      at = next(path, reply);
      if (at != null) {
        guard.check(results.stream().map(JsonNode::toString).toList(), at);
      }
      if (!pages.accept(results, at)) {
        return;
      }
    }
  }

  /** Reads a whole list that fits in memory. */
  List<JsonNode> all(String path) throws Unexpected {
    List<JsonNode> all = new ArrayList<>();
    list(
        path,
        null,
        (results, next) -> {
          all.addAll(results);
          return true;
        });
    return all;
  }

  /**
   * Takes from a link only the parameters that our path lacks. Links disagree on where their paths
   * start, and none knows of a gateway in front.
   */
  @Nullable String next(String path, JsonNode reply) throws Unexpected {
    if (Json.isAbsent(reply.at("/_links/next"))) {
      return Json.isAbsent(reply.path("nextCursor"))
          ? null
          : each("cursor", List.of(Shape.text(reply, "/nextCursor")));
    }
    URI asked = base.at(path);
    URI link =
        base.follow(
            asked,
            Shape.text(reply, "/_links/next"),
            "Set base_url to the address that Confluence uses in its own links.");
    return Stream.of(Objects.requireNonNullElse(link.getRawQuery(), "").split("&", -1))
        .filter(
            pair -> pair.contains("=") && Urls.parameter(asked, pair.split("=", 2)[0]).isEmpty())
        .map(pair -> "&" + pair)
        .collect(Collectors.joining());
  }
}
