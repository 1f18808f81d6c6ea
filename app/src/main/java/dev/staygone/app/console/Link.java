package dev.staygone.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.review.ReviewKey;
import dev.staygone.spi.Hash;
import java.net.URLEncoder;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A link within the console. No address holds a record's ID, since proxies and browsers keep them.
 */
public record Link(String path, String text) {
  public static String record(String source, Hash key) {
    return "/records/" + encode(source) + "/" + key;
  }

  public static String item(ReviewKey key) {
    return "/review/" + encode(key.toString());
  }

  /** Takes alternating names and values, and leaves out a name whose value is null or empty. */
  public static String query(String path, @Nullable String... pairs) {
    StringJoiner query = new StringJoiner("&", path + "?", "").setEmptyValue(path);
    for (int i = 0; i < pairs.length; i += 2) {
      String value = pairs[i + 1];
      if (value != null && !value.isEmpty()) {
        query.add(pairs[i] + "=" + encode(value));
      }
    }
    return query.toString();
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
