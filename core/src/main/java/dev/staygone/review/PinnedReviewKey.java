package dev.staygone.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Problem;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A review key with an optional fingerprint of what the operator was shown, as in {@code
 * hold:catalog:17@4f1c9a0be2d7}. The key alone is not enough, since a hold keeps its key when a
 * newer write changes its record.
 *
 * @param mark the fingerprint, or null if the caller gave none
 */
public record PinnedReviewKey(ReviewKey key, @Nullable String mark) {
  private static final int MARK_LENGTH = 12;
  private static final Pattern MARKED =
      Pattern.compile("(hold:[^:]+:\\d+)@([0-9a-f]{" + MARK_LENGTH + "})");

  public static PinnedReviewKey parse(String text) {
    Matcher marked = MARKED.matcher(text);
    return marked.matches()
        ? new PinnedReviewKey(ReviewKey.parse(marked.group(1)), marked.group(2))
        : new PinnedReviewKey(ReviewKey.parse(text), null);
  }

  /** A hold's key, with the fingerprint of its record's current state. */
  static PinnedReviewKey now(ReviewItem item, SourceLedger source, ReadTransaction tx) {
    String facts =
        tx.records()
            .find(source.keyOf(requireNonNull(item.id())))
            // A pulled record's generation changes with every fetch, so it is left out.
            .map(
                record ->
                    List.of(
                            record.state(),
                            record.revision(),
                            source.isPulled() ? 0 : record.generation(),
                            String.valueOf(record.readers().principals()))
                        .toString())
            .orElse("no record");
    return new PinnedReviewKey(
        item.key(), source.keyOf(facts.getBytes(UTF_8)).toString().substring(0, MARK_LENGTH));
  }

  /** Returns the detail, or throws if it differs from what was shown. */
  public ReviewDetail requireSame(ReviewDetail detail) {
    if (mark != null && !toString().equals(detail.keyAsShown())) {
      throw refusal();
    }
    return detail;
  }

  boolean isOutdated(ReviewItem item, SourceLedger source, ReadTransaction tx) {
    return mark != null && !equals(now(item, source, tx));
  }

  Problem refusal() {
    return Problem.outdated(
        "The record of " + key + " has changed since it was shown.",
        "Look at it again before you decide: staygone review show " + key);
  }

  @Override
  public String toString() {
    return mark == null ? key.toString() : key + "@" + mark;
  }
}
