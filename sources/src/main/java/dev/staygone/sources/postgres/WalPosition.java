package dev.staygone.sources.postgres;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.replication.LogSequenceNumber;

/**
 * The feed's position.
 *
 * @param lsn every transaction that committed before this LSN has been reported
 * @param origin a hash of the slot, table and publication. If it changes, events were lost.
 * @param shape a hash of what can change records with no event, such as a dropped partition
 */
record WalPosition(long lsn, String origin, String shape) {
  private static final Pattern TEXT =
      Pattern.compile("(\\p{XDigit}{1,8}/\\p{XDigit}{1,8}) (\\w+) (\\w+)");

  /** Returns nothing for a position left by another type of source with the same name. */
  static Optional<WalPosition> parse(String text) {
    return Optional.of(TEXT.matcher(text))
        .filter(Matcher::matches)
        .map(
            it ->
                new WalPosition(
                    LogSequenceNumber.valueOf(it.group(1)).asLong(), it.group(2), it.group(3)));
  }

  String lsnText() {
    return LogSequenceNumber.valueOf(lsn).asString();
  }

  String text() {
    return lsnText() + " " + origin + " " + shape;
  }
}
