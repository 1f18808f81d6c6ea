package dev.staygone.window;

import dev.staygone.registry.Window;
import dev.staygone.spi.internal.Units;
import dev.staygone.workspace.Workspace;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cost of one pass over a whole source, with a day's deletions to probe.
 *
 * @param listSecondsFloor the shortest listing that the rate limit allows
 * @param listSecondsSerial the listing's time if its pages are requested one after another
 * @param run the expected time of the listing and the probes
 * @param trafficMultiplier one pass's requests divided by the incremental path's daily calls
 * @param maxCadence the longest cadence that meets the window, or negative if none does
 */
public record PassCostEstimate(
    long records,
    long listRequests,
    long probeRequests,
    long totalRequests,
    double listSecondsFloor,
    double listSecondsSerial,
    Duration run,
    @Nullable Double trafficMultiplier,
    Duration cadence,
    Duration maxCadence,
    boolean fits,
    long cap,
    long deletionsPerCycle,
    List<String> warnings) {

  public static PassCostEstimate of(SourceLoad load) {
    long lists = Math.max(1, (load.records() - 1) / load.pageSize() + 1);
    long probes = share(load.records(), load.dailyDeletes());
    Double rate = load.rate();
    double latency = load.latency().toMillis() / 1000.0;
    double floor = rate == null ? 0 : lists / rate;
    double serial = Math.max(floor, lists * latency);
    // With no rate limit, assume that probes run one after another, which overestimates the time.
    double probing = rate == null ? probes * latency : probes / rate;
    double listing = Math.max(floor, serial / Math.min(load.buckets(), Workspace.DEFAULT_THREADS));
    Duration run = Duration.ofMillis(Math.round((listing + probing) * 1000));
    Window window = load.window();
    long cap = load.cap().of(load.records());
    long perCycle = (long) Math.ceil(probes * (load.cadence().toMillis() / 86_400_000.0));
    boolean fits = window.fits(load.cadence(), run);
    List<String> warnings = new ArrayList<>();
    if (!fits) {
      warnings.add(
          "A cadence of %s does not fit the window: %s."
              .formatted(Units.format(load.cadence()), window.arithmetic(run)));
    }
    if (run.compareTo(load.cadence()) > 0) {
      warnings.add(
          "A pass takes longer than the cadence of %s, so passes would run without rest."
              .formatted(Units.format(load.cadence())));
    }
    if (Math.max(perCycle, probes) * 2 > cap) {
      warnings.add(
          "The cap of %d is less than twice the ordinary deletions (%d a day, %d a cycle), so a busy day would halt. Raise max_delete_fraction."
              .formatted(cap, probes, perCycle));
    }
    Long incremental = load.incrementalCalls();
    return new PassCostEstimate(
        load.records(),
        lists,
        probes,
        lists + probes,
        floor,
        serial,
        run,
        incremental == null ? null : (double) (lists + probes) / incremental,
        load.cadence(),
        window.longestCadence(run),
        fits,
        cap,
        perCycle,
        warnings);
  }

  /** In decimal, so that 0.1% of 4,000,000 is 4,000 and not 4,001. */
  private static long share(long whole, double fraction) {
    return BigDecimal.valueOf(fraction)
        .multiply(BigDecimal.valueOf(whole))
        .round(new MathContext(15))
        .setScale(0, RoundingMode.CEILING)
        .longValue();
  }
}
