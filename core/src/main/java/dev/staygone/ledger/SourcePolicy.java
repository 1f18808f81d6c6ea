package dev.staygone.ledger;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One source's rules for what the ledger keeps, and when it stops taking writes.
 *
 * @param purgeAfter how long a deleted record's picture is kept for a restore
 * @param maxStaleness the oldest read that a writer may still present, if one is declared
 * @param cascade whether a deleted parent's children are deleted rather than orphaned
 * @param subjectField the field that names a record's data subject, if there is one
 */
public record SourcePolicy(
    Duration purgeAfter,
    @Nullable Duration maxStaleness,
    boolean cascade,
    Stop stop,
    @Nullable String subjectField) {
  public static final SourcePolicy DEFAULT =
      new SourcePolicy(Duration.ofDays(30), null, false, new Stop(3, Duration.ofHours(24), 3, 0));

  public SourcePolicy(
      Duration purgeAfter, @Nullable Duration maxStaleness, boolean cascade, Stop stop) {
    this(purgeAfter, maxStaleness, cascade, stop, null);
  }

  /**
   * The thresholds of the stop conditions.
   *
   * @param maxRejections against one witness within {@code rejectionPeriod}; one more pauses
   * @param holdGrowthRuns this many runs in a row with more open holds than before pause
   * @param maxBackwards generations that moved backwards since the last resume; one more pauses
   */
  public record Stop(
      int maxRejections, Duration rejectionPeriod, int holdGrowthRuns, int maxBackwards) {}

  /** The part that bears on a verdict, as the ledger keeps it for an {@link EmbeddedGate}. */
  String gateRules() {
    return cascade
        + " "
        + stop.maxRejections
        + " "
        + stop.rejectionPeriod
        + " "
        + stop.holdGrowthRuns
        + " "
        + stop.maxBackwards;
  }

  static SourcePolicy ofGateRules(@Nullable String rules) {
    if (rules == null) {
      return DEFAULT;
    }
    String[] words = rules.split(" ", -1);
    return new SourcePolicy(
        DEFAULT.purgeAfter,
        null,
        Boolean.parseBoolean(words[0]),
        new Stop(
            Integer.parseInt(words[1]),
            Duration.parse(words[2]),
            Integer.parseInt(words[3]),
            Integer.parseInt(words[4])));
  }
}
