package dev.staygone.sync;

import dev.staygone.spi.Source;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How one source is pulled.
 *
 * @param trustsRecreation whether a record that it had removed returns without review
 * @param everySync whether each {@code sync} reconciles, due or not
 * @param cadence how often each bucket is reconciled
 * @param probeEvery how often each live record is probed in rotation, if at all
 */
public record Pull(
    Source source,
    boolean trustsRecreation,
    boolean everySync,
    Duration cadence,
    @Nullable Duration probeEvery,
    Cap cap) {

  public Pull withCadence(Duration other) {
    return new Pull(source, trustsRecreation, everySync, other, probeEvery, cap);
  }

  /** The most deletions that go through without a person. */
  public record Cap(long floor, double fraction) {
    public static final Cap DEFAULT = new Cap(10, 0.005);

    public long of(long live) {
      return Math.max(
          floor, BigDecimal.valueOf(fraction).multiply(BigDecimal.valueOf(live)).longValue());
    }
  }
}
