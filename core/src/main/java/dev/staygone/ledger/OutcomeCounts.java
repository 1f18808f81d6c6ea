package dev.staygone.ledger;

import java.util.EnumMap;
import java.util.Map;

/** How many changes had each outcome. */
public final class OutcomeCounts {
  private final Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);

  public void add(Outcome outcome) {
    counts.merge(outcome, 1L, Long::sum);
  }

  public void add(OutcomeCounts other) {
    other.counts.forEach((outcome, count) -> counts.merge(outcome, count, Long::sum));
  }

  public long of(Outcome outcome) {
    return counts.getOrDefault(outcome, 0L);
  }
}
