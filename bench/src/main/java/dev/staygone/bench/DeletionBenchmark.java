package dev.staygone.bench;

import static java.util.stream.Collectors.joining;

import dev.staygone.app.Installation;
import dev.staygone.app.config.Config;
import dev.staygone.deliver.Destination;
import dev.staygone.engine.Engine;
import dev.staygone.engine.Service;
import dev.staygone.ledger.Push;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.push.Batch;
import dev.staygone.push.Batches;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Progress;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.testkit.FakeEmbeddings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How long a deletion takes to reach two sinks under the service, with and without a backlog to
 * embed.
 */
final class DeletionBenchmark implements Measurement {
  private static final int DELETIONS_IN_ROUND = 10;
  private static final int BATCH = 10_000;
  private static final int WORDS = 60;
  private static final int DIMENSIONS = 1536;
  private static final Duration GIVE_UP = Duration.ofMinutes(5);
  private static final List<String> VOCABULARY =
      List.of(
          "the order was paid by card and sent to a store in town on time with its invoice"
              .split(" ", -1));

  private final Random random = new Random(1);

  @Override
  public String name() {
    return "deletion";
  }

  @Override
  public void print(Setup setup, Consumer<String> lines) {
    lines.accept(
        "| model | no backlog: median, slowest | backlog: median, slowest | ratio of medians | waiting: first, last |");
    lines.accept("|---|--:|--:|--:|--:|");
    lines.accept(
        "| local " + setup.inFolder(folder -> measure(setup, folder, "embeddings: {type: local}")));
    try (FakeEmbeddings service = new FakeEmbeddings(DIMENSIONS)) {
      service.fault =
          texts -> {
            // It would otherwise keep every text.
            service.requests.clear();
            return Optional.empty();
          };
      lines.accept(
          "| openai "
              + setup.inFolder(
                  folder -> measure(setup, folder, service.yaml("fake", DIMENSIONS, 64))));
    }
  }

  private String measure(Setup setup, Path folder, String embeddings) {
    int count = DELETIONS_IN_ROUND * setup.rounds();
    try (Installation installation = open(folder, embeddings)) {
      Engine engine = installation.engine();
      write(engine, "doomed", 2 * count);
      engine.delivery().everything();
      requireFound(engine, 2 * count);
      long[] idle = underService(engine, 0, count);
      write(engine, "waiting", setup.rows());
      long first = backlog(engine);
      long[] busy = underService(engine, count, count);
      requireFound(engine, 0);
      return String.format(
          Locale.ROOT,
          "| %d ms, %d ms | %d ms, %d ms | %.2f | %,d, %,d |",
          idle[count / 2],
          idle[count - 1],
          busy[count / 2],
          busy[count - 1],
          (double) busy[count / 2] / idle[count / 2],
          first,
          backlog(engine));
    }
  }

  private static Installation open(Path folder, String embeddings) {
    try {
      Path file =
          Files.writeString(
              folder.resolve("staygone.yaml"),
              "sources: {catalog: {type: push}}\nsinks: {one: {type: lucene}, two: {type: lucene}}\n"
                  + embeddings);
      Clock clock = Clock.systemUTC();
      return Installation.open(
          Config.read(file, Map.of(), clock), clock, Progress.NONE, advice -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns each deletion's milliseconds, in order of size. The service is not told of them. */
  private long[] underService(Engine engine, int from, int count) {
    long[] millis = new long[count];
    try (Service service = new Service(engine, null, new Warnings())) {
      service.start();
      for (int i = 0; i < count; i++) {
        // Uneven, so that deletions fall at every point of the service's polling.
        sleep(random.nextInt(250));
        long start = System.nanoTime();
        judge(engine, Stream.of(new Push.Delete("doomed" + (from + i), 2L)));
        while (!source(engine).read(engine.delivery()::waiting).isEmpty()) {
          if (System.nanoTime() - start > GIVE_UP.toNanos()) {
            throw new IllegalStateException("a deletion was never delivered");
          }
          sleep(5);
        }
        millis[i] = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      }
    }
    Arrays.sort(millis);
    return millis;
  }

  private void write(Engine engine, String word, int rows) {
    SourceLedger source = source(engine);
    for (int from = 0; from < rows; from += BATCH) {
      judge(
          engine,
          IntStream.range(from, Math.min(rows, from + BATCH))
              .mapToObj(
                  i ->
                      new Push.Write(
                          word + i,
                          1L,
                          source.seal(Picture.ofText(text(word)), Readers.EVERYONE),
                          false,
                          null)));
    }
  }

  private String text(String word) {
    return random
        .ints(WORDS, 0, VOCABULARY.size())
        .mapToObj(VOCABULARY::get)
        .collect(joining(" ", word + " ", "."));
  }

  private static void judge(Engine engine, Stream<Push> pushes) {
    try (Batch batch = engine.newBatch("catalog")) {
      pushes.forEach(batch::add);
      Batches.judge(engine.mirrors().pushed("catalog"), "bench", batch, engine.workspace()).close();
    }
  }

  /** Asks the indexes themselves, since a search would hide what the ledger has deleted. */
  private static void requireFound(Engine engine, int expected) {
    for (Destination to : engine.delivery().destinations()) {
      List<Sink.Match> found = new ArrayList<>();
      to.sink().index().orElseThrow().search("doomed", found::add);
      if (found.size() != expected) {
        throw new IllegalStateException(
            to.name() + " holds " + found.size() + " records, not " + expected);
      }
    }
  }

  private static long backlog(Engine engine) {
    return engine.delivery().destinations().stream()
        .mapToLong(to -> source(engine).read(tables -> tables.outbox().backlog(to.id())))
        .min()
        .orElseThrow();
  }

  private static SourceLedger source(Engine engine) {
    return engine.mirrors().named("catalog").ledger();
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }

  private static final class Warnings implements Service.Log {
    @Override
    public void info(String line) {}

    @Override
    public void warn(String line) {
      System.err.println(line);
    }
  }
}
