package dev.staygone.review;

import dev.staygone.deletion.tables.Halt;
import dev.staygone.gate.Reason;
import dev.staygone.ledger.Pause;
import dev.staygone.review.ReviewKey.Kind;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.spi.internal.SpellingAdvice;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses review items. A part that is null matches everything. */
public record ReviewFilter(
    @Nullable String source,
    @Nullable Kind kind,
    @Nullable String reason,
    @Nullable String writer,
    @Nullable String idPrefix) {
  public static final ReviewFilter ALL = new ReviewFilter(null, null, null, null, null);

  private static final Set<String> REASONS =
      Stream.concat(
              Stream.of(Reason.values(), Halt.Trigger.values(), Pause.Condition.values())
                  .flatMap(Stream::of)
                  .map(EnumNames::of),
              Stream.of("no_answer", "unprocessable"))
          .collect(Collectors.toUnmodifiableSet());

  public ReviewFilter {
    if (reason != null && !REASONS.contains(reason)) {
      throw Problem.badInput(
          "No review item can have the reason '" + reason + "'.",
          SpellingAdvice.advice(reason, REASONS));
    }
  }

  /**
   * With no kind given, matches only holds, so that a bulk decision never approves a halt or a
   * pause by accident.
   */
  ReviewFilter holdsUnlessNamed() {
    return kind != null ? this : new ReviewFilter(source, Kind.HOLD, reason, writer, idPrefix);
  }

  boolean admits(ReviewItem item) {
    return (reason == null || reason.equals(item.reason()))
        && (writer == null || writer.equals(item.writer()))
        && (idPrefix == null || (item.id() != null && item.id().startsWith(idPrefix)));
  }
}
