package dev.staygone.testkit.wiki;

import java.net.URI;
import java.util.Map;

/**
 * One request, as it arrived.
 *
 * @param key the ID for a fetch, the page's number from 0 for a listing, and otherwise the path
 * @param query the decoded parameters
 * @param headers by their names in lower case
 * @param nanos {@link System#nanoTime} on arrival
 */
public record Call(
    Kind kind,
    String key,
    URI target,
    Map<String, String> query,
    Map<String, String> headers,
    String body,
    long nanos) {

  public enum Kind {
    LIST,
    CHANGES,
    SPACES,
    FETCH,
    OTHER
  }

  public boolean fetches(String id) {
    return kind == Kind.FETCH && key.equals(id);
  }

  public boolean lists(int page) {
    return kind == Kind.LIST && key.equals(String.valueOf(page));
  }
}
