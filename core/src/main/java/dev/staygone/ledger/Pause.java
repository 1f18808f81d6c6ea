package dev.staygone.ledger;

import java.time.Instant;

/**
 * Why and since when a source is paused. It takes no writes until an operator resumes it, but
 * deletions go on.
 */
public record Pause(Condition condition, Instant since) {
  /** The stop conditions. */
  public enum Condition {
    REPEATED_REJECTIONS(
        "a writer keeps sending a record that was deleted",
        "Find the writer with 'staygone rejections %1$s' and fix it"),
    GROWING_HOLDS(
        "the number of held changes grows with every run",
        "Decide them with 'staygone review list --source %1$s'"),
    LOST_HISTORY(
        "a sink has changes that the ledger and its journal have lost, as after the data folder is put back from a copy",
        "Repeat every deletion and erasure that a person made since that copy, and have writers send their changes again once it is resumed"),
    GENERATION_MOVED_BACKWARDS(
        "a live record's generation or version moved backwards",
        "See 'staygone rejections %1$s', and check for a restored backup or a reset counter");

    private final String what;
    private final String advice;

    Condition(String what, String advice) {
      this.what = what;
      this.advice = advice;
    }
  }

  public String summary(String source) {
    return "Source '%s' is paused: %s. Its writes wait, and its deletions go on."
        .formatted(source, condition.what);
  }

  public String nextStep(String source) {
    return condition.advice.formatted(source) + ", then run: staygone resume " + source;
  }
}
