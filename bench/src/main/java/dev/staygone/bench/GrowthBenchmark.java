package dev.staygone.bench;

import java.util.Locale;
import java.util.function.Consumer;

/** A whole pass over an export, against one over a tenth as many IDs. */
final class GrowthBenchmark implements Measurement {
  @Override
  public String name() {
    return "growth";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    lines.accept("| step | a tenth | all | ratio of times |");
    lines.accept("|---|--:|--:|--:|");
    boolean unused =
        setup.inFolder(
            folder -> {
              IdExport tenth =
                  new IdExport(folder.resolve("tenth"), Math.max(1, setup.rows() / 10));
              IdExport all = new IdExport(folder.resolve("all"), setup.rows());
              lines.accept(line("first load", tenth.load, all.load));
              for (int round = 0; round < setup.rounds(); round++) {
                lines.accept(line("reconcile", tenth.reconcile(), all.reconcile()));
              }
              return true;
            });
  }

  private static String line(String step, Product.Ended tenth, Product.Ended all) {
    return String.format(
        Locale.ROOT,
        "| %s | %.1f s, %d MiB | %.1f s, %d MiB | %.1f |",
        step,
        tenth.seconds(),
        tenth.peakMib(),
        all.seconds(),
        all.peakMib(),
        all.seconds() / tenth.seconds());
  }
}
