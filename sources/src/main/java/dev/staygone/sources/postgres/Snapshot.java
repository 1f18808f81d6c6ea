package dev.staygone.sources.postgres;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which transactions a query that began now would see.
 *
 * @param firstUnseen this one and all later ones have not ended
 */
record Snapshot(long oldestOpen, long firstUnseen, Set<Long> open) {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  static Snapshot take(Session session) throws SQLException {
    String[] parts = session.text("select pg_current_snapshot()::text").split(":", -1);
    return new Snapshot(
        Long.parseLong(parts[0]),
        Long.parseLong(parts[1]),
        Stream.of(parts[2].split(","))
            .filter(it -> !it.isEmpty())
            .map(Long::valueOf)
            .collect(Collectors.toSet()));
  }

  /** Takes the low 32 bits of a transaction's number, which are all that the stream gives. */
  boolean sees(int transaction) {
    int distance = transaction - (int) firstUnseen;
    return distance < 0 && !open.contains(firstUnseen + distance);
  }

  /** Returns whether a snapshot met the condition within half a minute. */
  static boolean await(Session session, Predicate<Snapshot> condition) throws SQLException {
    Patience patience = new Patience(PATIENCE);
    while (!condition.test(take(session))) {
      if (!patience.pause()) {
        return false;
      }
    }
    return true;
  }
}
