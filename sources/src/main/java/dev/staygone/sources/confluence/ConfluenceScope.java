package dev.staygone.sources.confluence;

import dev.staygone.spi.Settings;
import java.util.List;

/**
 * Which spaces are synced, and whether permissions and the trash are read.
 *
 * @param spaces their keys, or empty for every space that the account sees
 */
record ConfluenceScope(List<String> spaces, boolean permissions, boolean trash) {
  /** The most spaces that one request may name. */
  private static final int MAX_SPACES = 100;

  static ConfluenceScope of(Settings settings) {
    List<String> spaces = settings.get(ConfluenceType.SPACES);
    boolean listed =
        !spaces.isEmpty()
            && spaces.size() <= MAX_SPACES
            && spaces.stream().allMatch(key -> key.matches("[^,]+"));
    if (settings.has("spaces") && !listed) {
      throw settings.wrong(
          "spaces",
          "must list from 1 to " + MAX_SPACES + " keys of spaces",
          "Write it as in spaces: [ENG, HR], or remove it to mirror them all.");
    }
    return new ConfluenceScope(
        spaces, settings.get(ConfluenceType.PERMISSIONS), settings.get(ConfluenceType.TRASH));
  }

  /** Ignores letter case, since no two space keys differ only in that. */
  boolean includes(String key) {
    return spaces.isEmpty() || spaces.stream().anyMatch(key::equalsIgnoreCase);
  }
}
