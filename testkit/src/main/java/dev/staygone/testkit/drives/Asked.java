package dev.staygone.testkit.drives;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * One request, as it arrived.
 *
 * @param target the path and the query, still encoded
 * @param headers by their names in lower case
 * @param batched whether it came inside another request
 */
public record Asked(URI target, Map<String, String> headers, String body, boolean batched) {
  public String path() {
    return target.getPath();
  }

  /** The path's decoded segments. */
  public List<String> segments() {
    return Stream.of(target.getRawPath().substring(1).split("/", -1))
        .map(it -> URLDecoder.decode(it.replace("+", "%2B"), UTF_8))
        .toList();
  }

  /** A parameter of the query, or the empty string. */
  public String query(String name) {
    return decode(Objects.requireNonNullElse(target.getRawQuery(), "")).getOrDefault(name, "");
  }

  public String header(String name) {
    return headers.getOrDefault(name, "");
  }

  public Map<String, String> form() {
    return decode(body);
  }

  Asked member(String memberTarget) {
    return new Asked(URI.create(memberTarget), headers, "", true);
  }

  private static Map<String, String> decode(String pairs) {
    Map<String, String> values = new HashMap<>();
    for (String pair : pairs.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        values.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
      }
    }
    return values;
  }
}
