package dev.staygone.sources.postgres;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which transactions a query would see if it began now.
 *
 * @param firstUnseen this transaction and all later ones had not ended
 */
record TransactionSnapshot(long oldestOpen, long firstUnseen, Set<Long> open) {
  private static final Duration MAX_WAIT = Duration.ofSeconds(30);

  static TransactionSnapshot take(SourceConnection connection) throws SQLException {
    String[] parts = connection.text("select pg_current_snapshot()::text").split(":", -1);
    return new TransactionSnapshot(
        Long.parseLong(parts[0]),
        Long.parseLong(parts[1]),
        Stream.of(parts[2].split(","))
            .filter(it -> !it.isEmpty())
            .map(Long::valueOf)
            .collect(Collectors.toSet()));
  }

  /** Takes the low 32 bits of a transaction's ID, which are all that the stream gives. */
  boolean sees(int transaction) {
    int distance = transaction - (int) firstUnseen;
    return distance < 0 && !open.contains(firstUnseen + distance);
  }

  /** Returns whether a snapshot met the condition within half a minute. */
  static boolean await(SourceConnection connection, Predicate<TransactionSnapshot> condition)
      throws SQLException {
    PollBackoff backoff = new PollBackoff(MAX_WAIT);
    while (!condition.test(take(connection))) {
      if (!backoff.pause()) {
        return false;
      }
    }
    return true;
  }
}
