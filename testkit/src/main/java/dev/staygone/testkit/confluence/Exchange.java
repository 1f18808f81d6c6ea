package dev.staygone.testkit.confluence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.testkit.wiki.Call;
import dev.staygone.testkit.wiki.Reply;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call, with what its caller may see, and the ways of answering that both editions share. */
final class Exchange {
  final Wiki wiki;
  final Call call;
  final boolean signedIn;
  final boolean cloud;

  Exchange(Wiki wiki, Call call, boolean signedIn, boolean cloud) {
    this.wiki = wiki;
    this.call = call;
    this.signedIn = signedIn;
    this.cloud = cloud;
  }

  static Reply error(int status) {
    return Reply.of(
        status, "{\"statusCode\": %d, \"message\": \"No content found\"}".formatted(status));
  }

  static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put(namesAndValues[i].toString(), namesAndValues[i + 1]);
    }
    return object;
  }

  String parameter(String name, String usual) {
    return call.query().getOrDefault(name, usual);
  }

  /** Whether a filter, which is a list, is absent or holds the value. */
  boolean allows(String filter, String value) {
    return List.of(parameter(filter, value).split(",", -1)).contains(value);
  }

  boolean hasStatus(Wiki.Node node, String usual) {
    return List.of(parameter("status", usual).split(",", -1)).contains(node.status);
  }

  /** The server lowers any larger limit without a word. */
  int limit() {
    return Math.min(wiki.largestPage, Integer.parseInt(parameter("limit", "25")));
  }

  Stream<Wiki.Space> spaces() {
    return wiki.spaces.values().stream().filter(space -> signedIn && !space.hidden);
  }

  Stream<Wiki.Node> nodes() {
    return wiki.nodes.values().stream()
        .filter(node -> signedIn && !node.space.hidden && !node.hidden)
        .filter(node -> node.ancestors().stream().noneMatch(above -> above.hidden));
  }

  Stream<Wiki.Node> pages() {
    return nodes().filter(node -> node.type.equals("page"));
  }

  /** What is absent and what is forbidden answer alike. */
  static <T> Reply first(Stream<T> found, Function<T, Reply> reply) {
    return found.findFirst().map(reply).orElseGet(() -> error(404));
  }

  /** Pages by position, so a deletion shifts what follows. */
  <T> Reply byOffset(String parameter, List<T> rows, Function<T, ?> item) {
    int from = Integer.parseInt(parameter(parameter, "0"));
    Map<String, Object> page = slice(rows, from, item);
    page.put(
        "_links", links(parameter, from + limit() < rows.size() ? "" + (from + limit()) : null));
    return Reply.json(page);
  }

  <T> Map<String, Object> slice(List<T> rows, int from, Function<T, ?> item) {
    List<?> results = rows.stream().skip(from).limit(limit()).map(item).toList();
    return object("results", results, "start", from, "limit", limit(), "size", results.size());
  }

  /** Pages by ID, behind a cursor that needs encoding. */
  Reply byCursor(Stream<Wiki.Node> nodes, Function<Wiki.Node, ?> item) {
    long after = Long.parseLong(parameter("cursor", "0").replace("c+/=", ""));
    List<Wiki.Node> rows = nodes.filter(node -> node.id > after).toList();
    String next = rows.size() > limit() ? "c+/=" + rows.get(limit() - 1).id : null;
    return Reply.json(
        object(
            "results",
            rows.stream().limit(limit()).map(item).toList(),
            "_links",
            links("cursor", next)));
  }

  /** A link of version 2 begins with {@code /wiki}, and one of version 1 leaves the context out. */
  private Map<String, Object> links(String parameter, @Nullable String next) {
    String context = cloud ? "/wiki" : "/confluence";
    Map<String, Object> links = object("base", "http://" + call.headers().get("host") + context);
    if (next != null) {
      String query = call.target().getRawQuery().replaceAll("&" + parameter + "=[^&]*", "");
      String path = call.target().getRawPath().replace(context + "/rest/", "/rest/");
      links.put(
          "next", path + "?" + query + "&" + parameter + "=" + URLEncoder.encode(next, UTF_8));
    }
    return links;
  }
}
