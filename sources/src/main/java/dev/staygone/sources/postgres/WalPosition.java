package dev.staygone.sources.postgres;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.replication.LogSequenceNumber;

/**
 * Where the feed is.
 *
 * @param lsn every transaction that committed before this place in the WAL has been reported
 * @param origin the fingerprint of the slot, table and publication. With another, events are lost.
 * @param shape the fingerprint of what changes records with no event, such as a dropped partition
 */
record WalPosition(long lsn, String origin, String shape) {
  private static final Pattern TEXT =
      Pattern.compile("(\\p{XDigit}{1,8}/\\p{XDigit}{1,8}) (\\w+) (\\w+)");

  /** It is empty for a position of another kind of source that once had this name. */
  static Optional<WalPosition> parse(String text) {
    return Optional.of(TEXT.matcher(text))
        .filter(Matcher::matches)
        .map(
            it ->
                new WalPosition(
                    LogSequenceNumber.valueOf(it.group(1)).asLong(), it.group(2), it.group(3)));
  }

  String place() {
    return LogSequenceNumber.valueOf(lsn).asString();
  }

  String text() {
    return place() + " " + origin + " " + shape;
  }
}
