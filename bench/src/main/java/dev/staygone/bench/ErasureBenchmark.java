package dev.staygone.bench;

import dev.staygone.app.operations.ErasureOperations;
import dev.staygone.ledger.Operator;
import dev.staygone.search.Viewer;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * How long erasure takes on the embedded stores, against one record's, while another thread
 * searches.
 */
final class ErasureBenchmark implements Measurement {
  private static final int MOST = 1000;

  private int nextPage = 1;

  @Override
  public String name() {
    return "erasure";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    lines.accept(
        "| records | requests | seconds | ratio to one record | searches meanwhile | slowest search |");
    lines.accept("|--:|--:|--:|--:|--:|--:|");
    setup.inFolder(
        folder -> {
          try (MirroredExport export = new MirroredExport(folder, setup.rows())) {
            int many = Math.min(MOST, setup.rows() / 4);
            double one = measure(export, 1, 1, 0, lines);
            measure(export, many, 1, one, lines);
            return measure(export, many, Math.max(1, many / 10), one, lines);
          }
        });
  }

  private double measure(
      MirroredExport export, int records, int requests, double baseline, Consumer<String> lines) {
    ErasureOperations erasures = export.operations().erasures();
    long before = export.live();
    Repeater searching = new Repeater(() -> search(export));
    LongSummaryStatistics searches;
    double seconds;
    long start = System.nanoTime();
    try {
      for (int request = 0; request < requests; request++) {
        List<String> ids =
            IntStream.range(0, records / requests)
                .mapToObj(n -> MirroredExport.id(nextPage++))
                .toList();
        erasures.erase(
            erasures.select(MirroredExport.SOURCE, ids, null),
            new Operator("bench", null),
            request == requests - 1);
      }
      seconds = (System.nanoTime() - start) / 1e9;
    } finally {
      searches = searching.stop();
    }
    if (!erasures.pending().isEmpty()
        || export.live() != before - (long) records / requests * requests) {
      throw new IllegalStateException("the erasure did not complete");
    }
    lines.accept(
        String.format(
            Locale.ROOT,
            "| %,d | %d | %.1f | %.2f | %,d | %d ms |",
            records,
            requests,
            seconds,
            baseline == 0 ? 1 : seconds / baseline,
            searches.getCount(),
            searches.getMax()));
    return seconds;
  }

  private static void search(MirroredExport export) {
    if (export
            .operations()
            .records()
            .search(MirroredExport.word(0), Viewer.UNRESTRICTED, 10)
            .hits()
            .size()
        != 1) {
      throw new IllegalStateException("a search missed a live record");
    }
  }
}
