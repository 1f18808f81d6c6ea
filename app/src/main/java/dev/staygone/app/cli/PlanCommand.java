package dev.staygone.app.cli;

import dev.staygone.registry.Window;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Units;
import dev.staygone.sync.PullSettings;
import dev.staygone.window.PassCostEstimate;
import dev.staygone.window.SourceLoad;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plan",
    description = {
      "Price a reconciliation schedule.",
      "Give the figures, which needs no config, or a SOURCE whose passes measured them. Options overrule measurements."
    })
final class PlanCommand extends BaseCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "SOURCE",
      description = "A configured source to start from.")
  private @Nullable String source;

  @Option(names = "--records", paramLabel = "N", description = "How many the source holds.")
  private @Nullable String records;

  @Option(
      names = "--page-size",
      paramLabel = "N",
      description = "IDs in a page of the listing. Default: 200")
  private @Nullable String pageSize;

  @Option(names = "--rate", paramLabel = "N/s", description = "The rate limit. Default: none")
  private @Nullable String rate;

  @Option(names = "--latency", paramLabel = "D", description = "Of one request. Default: 250ms")
  private @Nullable String latency;

  @Option(
      names = "--daily-deletes",
      paramLabel = "P%",
      description = "The share deleted each day. Default: 0.1%%")
  private @Nullable String dailyDeletes;

  @Option(
      names = "--incremental-calls",
      paramLabel = "N",
      description = "Daily calls of the incremental path, to compare with.")
  private @Nullable String incrementalCalls;

  @Option(
      names = "--buckets",
      paramLabel = "N",
      description = "Chains of pages listed side by side. Default: 1")
  private @Nullable String buckets;

  @Option(names = "--window", paramLabel = "D", description = "The deletion window. Default: 24h")
  private @Nullable String window;

  @Option(
      names = "--response-time",
      paramLabel = "D",
      description = "What on-call needs. Default: a tenth of the window")
  private @Nullable String responseTime;

  @Option(
      names = "--every",
      paramLabel = "D",
      description = "The cadence. Default: half the window")
  private @Nullable String every;

  @Option(
      names = "--max-delete-fraction",
      paramLabel = "P%",
      description = "The cap. Default: 0.5%%")
  private @Nullable String maxDeleteFraction;

  @Override
  public Integer call() {
    SourceLoad start = start();
    Window limit = duration("--window", window).map(Window::of).orElse(start.window());
    SourceLoad load =
        new SourceLoad(
            count("--records", records, 0).orElse(start.records()),
            count("--page-size", pageSize, 1).orElse(start.pageSize()),
            read("--rate", rate, Units::perSecond, "a rate, as in 10/s").orElse(start.rate()),
            duration("--latency", latency).orElse(start.latency()),
            share("--daily-deletes", dailyDeletes).orElse(start.dailyDeletes()),
            count("--incremental-calls", incrementalCalls, 1).orElse(null),
            count("--buckets", buckets, 1)
                .map(many -> (int) Math.min(many, Integer.MAX_VALUE))
                .orElse(start.buckets()),
            new Window(
                limit.limit(),
                duration("--response-time", responseTime).orElse(limit.responseTime())),
            duration("--every", every)
                .orElse(window == null ? start.cadence() : limit.limit().dividedBy(2)),
            new PullSettings.Cap(
                start.cap().floor(),
                share("--max-delete-fraction", maxDeleteFraction).orElse(start.cap().fraction())));
    show(PassCostEstimate.of(load), (estimate, terminal) -> print(load, estimate, terminal));
    return ExitStatus.DONE;
  }

  private SourceLoad start() {
    if (source != null) {
      String name = source;
      return withOperations(operations -> operations.status().measuredLoad(name));
    }
    if (records == null) {
      throw Problem.badInput(
          "There is nothing to price.", "Give --records N, or the name of a configured source.");
    }
    return new SourceLoad(
        0,
        200,
        null,
        Duration.ofMillis(250),
        0.001,
        null,
        1,
        Window.DEFAULT,
        Window.DEFAULT.limit().dividedBy(2),
        PullSettings.Cap.DEFAULT);
  }

  private static void print(SourceLoad load, PassCostEstimate estimate, Terminal terminal) {
    terminal.line("One pass over ", estimate.records(), " records");
    terminal.fact(
        "requests",
        estimate.totalRequests(),
        ": ",
        estimate.listRequests(),
        " list calls and ",
        estimate.probeRequests(),
        " probes");
    terminal.fact(
        "listing",
        "at least ",
        Math.round(estimate.listSecondsFloor()),
        " s under the rate limit, ",
        Math.round(estimate.listSecondsSerial()),
        " s as one chain of pages");
    if (estimate.trafficMultiplier() != null) {
      terminal.fact(
          "traffic",
          String.format(Locale.ROOT, "%.1f", estimate.trafficMultiplier()),
          " times the incremental path's daily calls");
    }
    terminal.fact("longest cadence", load.window().arithmetic(estimate.run()));
    terminal.fact("cadence", estimate.cadence(), estimate.fits() ? " fits" : " does not fit");
    terminal.fact(
        "cap",
        estimate.cap(),
        ", against ",
        estimate.deletionsPerCycle(),
        " ordinary deletions a cycle");
    estimate.warnings().forEach(warning -> terminal.line("Warning: ", warning));
  }

  private static Optional<Long> count(String option, @Nullable String text, long least) {
    return read(
        option,
        text,
        typed ->
            Optional.of(typed.strip())
                .filter(digits -> digits.matches("\\d{1,13}|\\d{1,3}([,_]\\d{3}){1,4}"))
                .map(digits -> Long.parseLong(digits.replaceAll("[,_]", "")))
                .filter(number -> number >= least),
        "a whole number of at least " + least);
  }

  private static Optional<Duration> duration(String option, @Nullable String text) {
    return read(option, text, Units::duration, "a duration with a unit, as in 250ms or 24h");
  }

  private static Optional<Double> share(String option, @Nullable String text) {
    return read(option, text, Units::fraction, "a share, as in 0.1% or 0.001");
  }

  private static <T> Optional<T> read(
      String option, @Nullable String text, Function<String, Optional<T>> parser, String expected) {
    return Optional.ofNullable(text)
        .map(
            typed ->
                parser
                    .apply(typed)
                    .orElseThrow(
                        () ->
                            Problem.badInput(
                                "The value of " + option + " cannot be used.",
                                "Give " + expected + ".")));
  }
}
