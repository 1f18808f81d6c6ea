package dev.staygone.bench;

import dev.staygone.sinks.lucene.LuceneSinkType;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.SearchFilter;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.Lock;
import org.apache.lucene.store.NIOFSDirectory;
import org.jspecify.annotations.Nullable;

/**
 * Searches a Lucene index by vector, against a scan of the same segments without their graphs. It
 * also times the load, and deletions during merges and the building of graphs.
 */
final class VectorBenchmark implements Measurement {
  private static final int CHUNKS_PER_RECORD = 4;
  private static final int BATCH = 500;
  private static final int QUESTIONS = 50;
  private static final int WORDS_PER_CHUNK = 30;
  private static final float FLOOR = 0.3f;
  private static final String LEDGER = "bench";
  private static final VectorSpace SPACE =
      new VectorSpace("clustered", ClusteredVectors.DIMENSIONS);

  private record Case(String name, int hits, SearchFilter filter) {}

  private static final List<Case> CASES =
      List.of(
          new Case("no filter", 10, SearchFilter.NONE),
          new Case("no filter", 50, SearchFilter.NONE),
          new Case("a reader of 50%", 10, readerOfEvery(2)),
          new Case("a reader of 10%", 10, readerOfEvery(10)),
          new Case("a reader of 1%", 10, readerOfEvery(100)));

  @Override
  public String name() {
    return "vectors";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    int records = Math.max(1, setup.rows() / CHUNKS_PER_RECORD);
    ClusteredVectors vectors = new ClusteredVectors(records);
    setup.inFolder(
        folder -> {
          Path index = folder.resolve("index");
          load(index, records, vectors, lines);
          lines.accept("");
          lines.accept("| search | hits | graphs | scan | speed-up | recall |");
          lines.accept("|---|--:|--:|--:|--:|--:|");
          Path copy = withoutGraphs(index, folder.resolve("scan"));
          // The lock keeps the copy from getting graphs of its own.
          try (Directory directory = new NIOFSDirectory(copy);
              Lock lock = directory.obtainLock("graph.lock");
              Sink graphs = open(index, SPACE);
              Sink scan = open(copy, SPACE)) {
            List<float[]> questions =
                new Random(1)
                    .ints(Math.min(QUESTIONS, records), 0, records)
                    .mapToObj(vectors::question)
                    .toList();
            // To warm up.
            for (Case one : CASES) {
              questions.forEach(question -> search(graphs, question, one, new ArrayList<>()));
            }
            CASES.forEach(one -> lines.accept(compare(one, questions, graphs, scan)));
            lock.ensureValid();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return index;
        });
  }

  private static void load(
      Path index, int records, ClusteredVectors vectors, Consumer<String> lines) {
    Map<String, List<Long>> deletions = new LinkedHashMap<>();
    AtomicInteger deleted = new AtomicInteger();
    BiConsumer<String, Sink> delete =
        (when, sink) -> {
          var removal = List.<Sink.Change>of(new Sink.Remove(key(deleted.getAndIncrement()), 2));
          long nanos = Comparison.Round.time(() -> sink.apply(removal));
          deletions.computeIfAbsent(when, first -> new ArrayList<>()).add(nanos);
        };
    long writing = 0;
    long finishing;
    // The other writer shares only the folder, as another process would.
    try (Sink sink = open(index, SPACE);
        Sink other = open(index, null)) {
      sink.claim(LEDGER);
      int merging = 0;
      for (int first = 0; first < records; first += BATCH) {
        List<Sink.Change> batch =
            IntStream.range(first, Math.min(first + BATCH, records))
                .mapToObj(record -> put(record, vectors))
                .toList();
        writing += Comparison.Round.time(() -> sink.apply(batch));
        if (!isMerging()) {
          delete.accept("with no large merge", sink);
        } else if (merging++ % 3 == 0) {
          delete.accept("during a large merge, by another writer", other);
        } else {
          delete.accept("during a large merge", sink);
        }
      }
      other.close();
      CompletableFuture<Long> closed =
          CompletableFuture.supplyAsync(() -> Comparison.Round.time(sink::close));
      for (int i = 0; i < 8 && !endsWithinASecond(closed); i++) {
        delete.accept("while graphs are built, by another writer", other);
      }
      finishing = closed.join();
    }
    lines.accept("| writing | then until the graphs are built | size | of which graphs |");
    lines.accept("|--:|--:|--:|--:|");
    lines.accept(
        String.format(
            Locale.ROOT,
            "| %.1f s | %.1f s | %d MiB | %d MiB |",
            writing / 1e9,
            finishing / 1e9,
            mebibytes(files(index).stream()),
            mebibytes(files(index).stream().filter(VectorBenchmark::isGraph))));
    lines.accept("");
    lines.accept("| a deletion | times | median | slowest |");
    lines.accept("|---|--:|--:|--:|");
    deletions.forEach(
        (when, nanos) ->
            lines.accept(
                String.format(
                    Locale.ROOT,
                    "| %s | %d | %.0f ms | %.0f ms |",
                    when,
                    nanos.size(),
                    median(nanos) / 1e6,
                    Collections.max(nanos) / 1e6)));
  }

  /** Takes turns, so that a busy moment of the machine slows both alike. */
  private static String compare(Case one, List<float[]> questions, Sink graphs, Sink scan) {
    List<Long> ours = new ArrayList<>();
    List<Long> baseline = new ArrayList<>();
    int expected = 0;
    int missed = 0;
    for (float[] question : questions) {
      Set<Hash> exact = search(scan, question, one, baseline);
      expected += exact.size();
      exact.removeAll(search(graphs, question, one, ours));
      missed += exact.size();
    }
    return String.format(
        Locale.ROOT,
        "| %s | %d | %.1f ms | %.1f ms | %.1f | %.3f |",
        one.name(),
        one.hits(),
        median(ours) / 1e6,
        median(baseline) / 1e6,
        (double) median(baseline) / median(ours),
        1 - (double) missed / Math.max(1, expected));
  }

  private static Set<Hash> search(Sink sink, float[] question, Case one, List<Long> times) {
    Set<Hash> keys = new HashSet<>();
    Sink.VectorIndex index = sink.vectorIndex().orElseThrow();
    Predicate<Sink.Match> take =
        match -> {
          keys.add(match.key());
          return keys.size() < one.hits();
        };
    // Processor time, since a busy machine interrupts a long search more often than a short one.
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    long start = clock.getCurrentThreadCpuTime();
    index.search(question, FLOOR, one.filter(), take);
    times.add(clock.getCurrentThreadCpuTime() - start);
    return keys;
  }

  private static Sink.Change put(int record, ClusteredVectors vectors) {
    SplittableRandom random = new SplittableRandom(record);
    List<String> chunks =
        Stream.generate(
                () ->
                    random
                        .doubles(WORDS_PER_CHUNK)
                        .mapToObj(draw -> word((int) Math.pow(20_000, draw)))
                        .collect(Collectors.joining(" ")))
            .limit(CHUNKS_PER_RECORD)
            .toList();
    String[] groups =
        IntStream.of(1, 2, 10, 100)
            .filter(every -> record % every == 0)
            .mapToObj(VectorBenchmark::group)
            .toArray(String[]::new);
    return new Sink.Put(
        key(record),
        1,
        new Sink.Revision(
            "wiki",
            "page-" + record,
            1,
            "",
            chunks,
            Readers.only(groups),
            vectors.chunks(record, CHUNKS_PER_RECORD)));
  }

  private static String word(int number) {
    return (number < 26 ? "word" : word(number / 26)) + (char) ('a' + number % 26);
  }

  private static SearchFilter readerOfEvery(int records) {
    return new SearchFilter(Set.of(group(records)), Set.of(), Map.of());
  }

  private static String group(int every) {
    return "group:" + every;
  }

  private static Hash key(long record) {
    return new Hash(record * 0x9E3779B97F4A7C15L, record);
  }

  private static Sink open(Path index, @Nullable VectorSpace space) {
    return new LuceneSinkType()
        .open(
            "index",
            Settings.of("sinks.index", Map.of("path", index.toString()), index),
            new ConnectorContext(index.resolveSibling("data"), Clock.systemUTC(), space));
  }

  private static boolean isMerging() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("merge of an index"));
  }

  private static boolean endsWithinASecond(CompletableFuture<?> work) {
    return work.thenApply(done -> true).completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
  }

  private static Path withoutGraphs(Path index, Path copy) {
    try {
      Files.createDirectory(copy);
      for (Path file : files(index)) {
        if (!isGraph(file) && !file.toString().endsWith(".lock")) {
          Files.createLink(copy.resolve(file.getFileName()), file);
        }
      }
      return copy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isGraph(Path file) {
    return file.getFileName().toString().startsWith("graph-");
  }

  private static List<Path> files(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long mebibytes(Stream<Path> files) {
    return files.mapToLong(file -> file.toFile().length()).sum() >> 20;
  }

  private static long median(List<Long> nanos) {
    return nanos.stream().sorted().toList().get(nanos.size() / 2);
  }
}
