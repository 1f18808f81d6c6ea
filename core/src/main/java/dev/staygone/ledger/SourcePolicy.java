package dev.staygone.ledger;

import dev.staygone.spi.internal.EnumNames;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One source's rules for what the ledger keeps, and for when it stops taking writes.
 *
 * @param purgeAfter how long a deleted record's content is kept for a restore
 * @param maxStaleness the age of the oldest read that a writer may still send, if that is declared
 * @param cascade whether a deleted parent's children are deleted rather than orphaned
 * @param subjectField the field that names a record's data subject, if there is one
 */
public record SourcePolicy(
    Duration purgeAfter,
    @Nullable Duration maxStaleness,
    boolean cascade,
    Stop stop,
    @Nullable String subjectField,
    TextFormat textFormat) {
  public static final SourcePolicy DEFAULT =
      new SourcePolicy(Duration.ofDays(30), null, false, new Stop(3, Duration.ofHours(24), 3, 0));

  public SourcePolicy(
      Duration purgeAfter, @Nullable Duration maxStaleness, boolean cascade, Stop stop) {
    this(purgeAfter, maxStaleness, cascade, stop, null);
  }

  public SourcePolicy(
      Duration purgeAfter,
      @Nullable Duration maxStaleness,
      boolean cascade,
      Stop stop,
      @Nullable String subjectField) {
    this(purgeAfter, maxStaleness, cascade, stop, subjectField, TextFormat.PLAIN);
  }

  /**
   * The thresholds of the stop conditions.
   *
   * @param maxRejections the most rejections against one witness within {@code rejectionPeriod}
   * @param holdGrowthRuns the source pauses once open holds have grown in this many runs in a row
   * @param maxBackwards the most generations that may move backwards between two resumes
   */
  public record Stop(
      int maxRejections, Duration rejectionPeriod, int holdGrowthRuns, int maxBackwards) {}

  /** The settings that affect a write, as the ledger stores them for an {@link EmbeddedGate}. */
  String gateRules() {
    return cascade
        + " "
        + stop.maxRejections
        + " "
        + stop.rejectionPeriod
        + " "
        + stop.holdGrowthRuns
        + " "
        + stop.maxBackwards
        + (textFormat == TextFormat.PLAIN ? "" : " " + EnumNames.of(textFormat));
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
            Integer.parseInt(words[4])),
        null,
        words.length > 5
            ? EnumNames.parse(TextFormat.class, words[5]).orElseThrow()
            : TextFormat.PLAIN);
  }
}
