package dev.staygone.review;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.Pause;
import dev.staygone.review.ReviewKey.Kind;
import dev.staygone.spi.Names;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Spelling;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses review items. A part that is null matches everything. */
public record Filter(
    @Nullable String source,
    @Nullable Kind kind,
    @Nullable String reason,
    @Nullable String writer,
    @Nullable String idPrefix) {
  public static final Filter ALL = new Filter(null, null, null, null, null);

  private static final Set<String> REASONS =
      Stream.concat(
              Stream.of(Reason.values(), Halt.Trigger.values(), Pause.Condition.values())
                  .flatMap(Stream::of)
                  .map(Names::of),
              Stream.of("no_answer", "unprocessable"))
          .collect(Collectors.toUnmodifiableSet());

  public Filter {
    if (reason != null && !REASONS.contains(reason)) {
      throw Problem.badInput(
          "No review item can have the reason '" + reason + "'.", Spelling.advice(reason, REASONS));
    }
  }

  /** Halts and pauses are too weighty to be swept up with the rest, so they must be asked for. */
  Filter holdsUnlessNamed() {
    return kind != null ? this : new Filter(source, Kind.HOLD, reason, writer, idPrefix);
  }

  boolean admits(Item item) {
    return (reason == null || reason.equals(item.reason()))
        && (writer == null || writer.equals(item.writer()))
        && (idPrefix == null || (item.id() != null && item.id().startsWith(idPrefix)));
  }
}
