package dev.staygone.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A pass over a slow source, against the least time that the source's rate limit allows. */
final class ReconcileBenchmark implements Measurement {
  @Override
  public String name() {
    return "reconcile";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    lines.accept(
        "| took | the limit allows | over | requests, of those needed | most in a second | most in flight |");
    lines.accept("|--:|--:|--:|--:|--:|--:|");
    setup.inFolder(folder -> passes(setup, folder)).forEach(lines);
  }

  private static List<String> passes(Setup setup, Path folder) {
    try (SlowWiki wiki = SlowWiki.mirroredIn(folder, SlowWiki.records(setup), Map.of())) {
      return Stream.generate(() -> pass(wiki)).limit(setup.rounds()).toList();
    }
  }

  private static String pass(SlowWiki wiki) {
    long needed = wiki.preparePass();
    double allowed = (double) needed / SlowWiki.REQUESTS_A_SECOND;
    long start = System.nanoTime();
    JsonNode report = wiki.command("reconcile");
    double took = (System.nanoTime() - start) / 1e9;
    SlowWiki.Traffic traffic = wiki.checkPass(report);
    return String.format(
        Locale.ROOT,
        "| %.1f s | %.1f s | %.1f%% | %,d of %,d | %d | %d |",
        took,
        allowed,
        100 * (took / allowed - 1),
        traffic.requests(),
        needed,
        traffic.busiestSecond(),
        traffic.mostInFlight());
  }
}
