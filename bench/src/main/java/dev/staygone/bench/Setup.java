package dev.staygone.bench;

import dev.staygone.testkit.ledger.TestLedger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What the command line asks of every benchmark.
 *
 * @param scratch where its temporary folders go
 */
record Setup(int rows, int rounds, List<Store> stores, Path scratch) {
  /** Where a ledger can be kept. */
  enum Store {
    SQLITE,
    POSTGRESQL;

    TestLedger create(Path folder) {
      return this == SQLITE ? TestLedger.sqlite(folder) : TestLedger.postgres(folder);
    }
  }

  /** Runs work in a folder of its own, so that the disk holds one round's files at a time. */
  <T> T inFolder(Function<Path, T> work) {
    try {
      Path folder = Files.createTempDirectory(scratch, "staygone-bench");
      try {
        return work.apply(folder);
      } finally {
        try (Stream<Path> files = Files.walk(folder)) {
          for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(file);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
