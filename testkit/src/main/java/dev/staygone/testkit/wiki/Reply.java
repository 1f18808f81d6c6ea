package dev.staygone.testkit.wiki;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the wiki sends back. */
public record Reply(int status, String body, Map<String, String> headers, Ending ending) {

  /** What happens once half of the body has been sent. */
  public enum Ending {
    COMPLETE,
    STALL,
    HANG_UP
  }

  public static Reply status(int status) {
    return of(status, "{}");
  }

  /** Sends the body as it is, labelled as JSON. */
  public static Reply of(int status, String body) {
    return new Reply(status, body, Map.of("Content-Type", "application/json"), Ending.COMPLETE);
  }

  /** Sends a tree of maps, collections and scalars as JSON, with status 200. */
  public static Reply json(Object tree) {
    return of(200, write(tree));
  }

  public static Reply html(int status, String body) {
    return of(status, body).header("Content-Type", "text/html");
  }

  public static Reply redirect(String location) {
    return status(302).header("Location", location);
  }

  public Reply header(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(name, value);
    return new Reply(status, body, more, ending);
  }

  public Reply ending(Ending how) {
    return new Reply(status, body, headers, how);
  }

  private static String write(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(field -> write(field.getKey()) + ": " + write(field.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    if (value instanceof Collection<?> items) {
      return items.stream().map(Reply::write).collect(joining(", ", "[", "]"));
    }
    if (value == null || value instanceof Number || value instanceof Boolean) {
      return String.valueOf(value);
    }
    StringBuilder quoted = new StringBuilder("\"");
    value
        .toString()
        .chars()
        .forEach(
            c -> {
              if (c < ' ' || c == '"' || c == '\\') {
                quoted.append("\\u%04x".formatted(c));
              } else {
                quoted.append((char) c);
              }
            });
    return quoted.append('"').toString();
  }
}
