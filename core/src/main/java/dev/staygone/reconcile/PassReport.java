package dev.staygone.reconcile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one pass found.
 *
 * @param buckets how many were listed to their end
 * @param stillPresent candidates that a probe found, which means that the listing missed them
 * @param unknown candidates that a probe could not decide
 * @param dryRun what a real pass would do, if this was a dry run
 */
public record PassReport(
    int buckets,
    long listed,
    long candidates,
    long cap,
    long stillPresent,
    long unknown,
    boolean complete,
    @Nullable Preview dryRun) {
  static final PassReport UNLISTED = new PassReport(0, 0, 0, 0, 0, 0, false, null);

  /**
   * What a real pass would do now.
   *
   * @param wouldHalt why it would halt, if it would
   * @param sample some of the IDs that it would delete
   */
  public record Preview(
      long wouldDelete, long wouldFetch, @Nullable String wouldHalt, List<String> sample) {}
}
