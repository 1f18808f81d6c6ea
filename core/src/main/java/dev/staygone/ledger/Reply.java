package dev.staygone.ledger;

import dev.staygone.gate.Cause;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Hash;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A source's answer to one question.
 *
 * @param number drawn before the question was asked
 */
public record Reply(Question question, long number, Said said) {
  /** An answer, ready for the ledger. */
  public sealed interface Said {}

  /**
   * The record exists.
   *
   * @param version the answer's own, if it has one
   * @param containers the keys of the folders above it
   */
  public record Present(Sealed picture, Version version, Set<Hash> containers) implements Said {
    public Present(Sealed picture, Version version) {
      this(picture, version, Set.of());
    }
  }

  /**
   * The record is gone, or may no longer be read.
   *
   * @param confirmed whether canaries vouch for the probe. Without that it deletes nothing live.
   * @param notFound whether the source knew nothing of it, rather than showing it as trashed
   */
  public record Absent(Cause cause, boolean confirmed, boolean notFound) implements Said {
    public Absent(Cause cause, boolean confirmed) {
      this(cause, confirmed, false);
    }
  }

  /** The source gave no usable answer. */
  public record Unknown(String reason) implements Said {}

  public static Reply of(SourceLedger source, Question question, long number, Answer answer) {
    Said said;
    if (answer instanceof Answer.Present present) {
      said =
          new Present(
              source.seal(present.picture(), present.readers()),
              Version.of(present.version()),
              present.containers().stream().map(source::keyOf).collect(Collectors.toSet()));
    } else if (answer instanceof Answer.Unknown unknown) {
      said = new Unknown(unknown.reason());
    } else {
      said =
          new Absent(
              answer instanceof Answer.Denied ? Cause.ACCESS_LOST : Cause.SOURCE,
              false,
              answer.equals(Answer.GONE));
    }
    return new Reply(question, number, said);
  }

  /** The same "gone", now that canaries have vouched for it. */
  public Reply confirmed() {
    return new Reply(question, number, new Absent(((Absent) said).cause(), true));
  }
}
