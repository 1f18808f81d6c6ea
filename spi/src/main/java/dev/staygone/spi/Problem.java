package dev.staygone.spi;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A failure that a person can act on. Its text never holds a secret or a record's content.
 *
 * <p>The message is the cause, a whole sentence. The command line, the API and the pages all show
 * the same cause and next step.
 */
public final class Problem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private enum Kind {
    BAD_INPUT,
    NOT_FOUND,
    OUTDATED,
    FAILED
  }

  private final Kind kind;
  private final String reason;
  private final String nextStep;

  private Problem(Kind kind, String reason, String nextStep, @Nullable Throwable origin) {
    super(reason, origin);
    this.kind = kind;
    this.reason = reason;
    this.nextStep = nextStep;
  }

  /** Arguments, config or input are wrong, so running again will not help. */
  public static Problem badInput(String reason, String nextStep) {
    return new Problem(Kind.BAD_INPUT, reason, nextStep, null);
  }

  public static Problem badInput(String reason, String nextStep, Throwable origin) {
    return new Problem(Kind.BAD_INPUT, reason, nextStep, origin);
  }

  /** Bad input that names something which does not exist. */
  public static Problem notFound(String reason, String nextStep) {
    return new Problem(Kind.NOT_FOUND, reason, nextStep, null);
  }

  /** Bad input that rests on something which has changed since. */
  public static Problem outdated(String reason, String nextStep) {
    return new Problem(Kind.OUTDATED, reason, nextStep, null);
  }

  /** Something that we depend on failed, so running again may help. */
  public static Problem failed(String reason, String nextStep) {
    return new Problem(Kind.FAILED, reason, nextStep, null);
  }

  public static Problem failed(String reason, String nextStep, @Nullable Throwable origin) {
    return new Problem(Kind.FAILED, reason, nextStep, origin);
  }

  /**
   * Describes any failure. Another exception's message is left out, since it could hold a record's
   * content.
   */
  public static Problem of(Throwable failure) {
    if (failure instanceof Problem problem) {
      return problem;
    }
    String place =
        Stream.of(failure.getStackTrace()).findFirst().map(frame -> " at " + frame).orElse("");
    return failed(
        "An unexpected " + failure.getClass().getName() + " was thrown" + place + ".",
        "Try again. If it repeats, report it with the output of --verbose.",
        failure);
  }

  /** Ends a job whose thread was told to stop, and keeps the thread's flag set. */
  public static Problem interrupted() {
    Thread.currentThread().interrupt();
    return failed("The work was interrupted.", "Run the command again.");
  }

  public boolean isBadInput() {
    return kind != Kind.FAILED;
  }

  public boolean isNotFound() {
    return kind == Kind.NOT_FOUND;
  }

  public boolean isOutdated() {
    return kind == Kind.OUTDATED;
  }

  public String reason() {
    return reason;
  }

  public String nextStep() {
    return nextStep;
  }
}
