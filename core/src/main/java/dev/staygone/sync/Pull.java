package dev.staygone.sync;

import dev.staygone.spi.Source;
import java.math.BigDecimal;
import java.time.Duration;

/**
 * How one source is pulled.
 *
 * @param trustsRecreation whether a record that it had removed returns without review
 * @param everySync whether each {@code sync} reconciles, due or not
 * @param cadence how often each bucket is reconciled
 */
public record Pull(
    Source source, boolean trustsRecreation, boolean everySync, Duration cadence, Cap cap) {
  /** The most deletions that go through without a person. */
  public record Cap(long floor, double fraction) {
    public static final Cap DEFAULT = new Cap(10, 0.005);

    public long of(long live) {
      return Math.max(
          floor, BigDecimal.valueOf(fraction).multiply(BigDecimal.valueOf(live)).longValue());
    }
  }
}
