package dev.staygone.deliver;

import dev.staygone.spi.Problem;
import java.util.Optional;

/** Keeps one sink's failure from ending the work on the others. */
public final class SinkFailure {
  private SinkFailure() {}

  /**
   * Runs work on one sink, and returns why it failed, if it did. A bug in the sink, or a class that
   * its driver lacks, is reported like an outage.
   */
  public static Optional<Problem> of(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (RuntimeException | LinkageError | StackOverflowError failure) {
      return Optional.of(Problem.of(failure));
    }
  }
}
