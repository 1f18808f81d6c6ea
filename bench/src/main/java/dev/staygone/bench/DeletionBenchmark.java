package dev.staygone.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.app.operations.Installation;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.Engine;
import dev.staygone.engine.Service;
import dev.staygone.fixtures.FakeEmbeddings;
import dev.staygone.ledger.PushedChange;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.push.Batch;
import dev.staygone.push.BatchAdmission;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.storage.LocalFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How long a deletion takes to reach each sink under the service, with and without a backlog to
 * embed.
 */
final class DeletionBenchmark implements Measurement {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String DOOMED = "doomed";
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
        "| model, sink | no backlog: median, slowest | backlog: median, slowest | ratio of medians | waiting: first, last |");
    lines.accept("|---|--:|--:|--:|--:|");
    setup
        .inFolder(folder -> withSinks(setup, folder, "local", "embeddings: {type: local}"))
        .forEach(lines);
    try (FakeEmbeddings service = new FakeEmbeddings(DIMENSIONS)) {
      service.fault =
          texts -> {
            // It would otherwise keep every text.
            service.requests.clear();
            return Optional.empty();
          };
      setup
          .inFolder(
              folder -> withSinks(setup, folder, "openai", service.yaml("fake", DIMENSIONS, 64)))
          .forEach(lines);
    }
  }

  private List<String> withSinks(Setup setup, Path folder, String model, String embeddings) {
    List<Target> targets = new ArrayList<>();
    ObjectNode sinks = JSON.createObjectNode();
    try {
      for (SinkStore store : SinkStore.available(setup)) {
        Target target = store.create(LocalFiles.folder(folder.resolve(EnumNames.of(store))));
        targets.add(target);
        ObjectNode settings = JSON.valueToTree(target.settings(Target.Place.OURS));
        sinks.set(EnumNames.of(store), settings.put("type", target.type().name()));
      }
      try (Installation installation =
          Setup.install(
              folder, "sources: {catalog: {type: push}}", "sinks: " + sinks, embeddings)) {
        return measure(setup, installation.engine(), model);
      }
    } finally {
      targets.forEach(Target::close);
    }
  }

  private List<String> measure(Setup setup, Engine engine, String model) {
    int count = DELETIONS_IN_ROUND * setup.rounds();
    write(engine, DOOMED, 2 * count);
    engine.delivery().everything();
    requireFound(engine, 2 * count);
    Map<String, List<Long>> idle = underService(engine, 0, count);
    write(engine, "waiting", setup.rows());
    List<RegisteredSink> sinks = engine.delivery().sinks();
    Map<String, Long> first =
        sinks.stream().collect(toMap(RegisteredSink::name, to -> backlog(engine, to)));
    Map<String, List<Long>> busy = underService(engine, count, count);
    requireFound(engine, 0);
    List<String> rows = new ArrayList<>();
    for (RegisteredSink to : sinks) {
      List<Long> without = requireNonNull(idle.get(to.name()));
      List<Long> with = requireNonNull(busy.get(to.name()));
      rows.add(
          String.format(
              Locale.ROOT,
              "| %s, %s | %,d ms, %,d ms | %,d ms, %,d ms | %.2f | %,d, %,d |",
              model,
              to.name(),
              without.get(count / 2),
              without.get(count - 1),
              with.get(count / 2),
              with.get(count - 1),
              (double) with.get(count / 2) / without.get(count / 2),
              first.get(to.name()),
              backlog(engine, to)));
    }
    return rows;
  }

  /** Returns each sink's milliseconds, in order of size. The service is not told of a deletion. */
  private Map<String, List<Long>> underService(Engine engine, int from, int count) {
    Map<String, List<Long>> millis = new HashMap<>();
    engine.delivery().sinks().forEach(to -> millis.put(to.name(), new ArrayList<>()));
    try (Service service = new Service(engine, null, new Warnings())) {
      service.start();
      for (int i = 0; i < count; i++) {
        // Uneven, so that deletions fall at every point of the service's polling.
        sleep(random.nextInt(250));
        timeDeletion(engine, DOOMED + (from + i))
            .forEach((sink, time) -> requireNonNull(millis.get(sink)).add(time));
      }
    }
    millis.values().forEach(Collections::sort);
    return millis;
  }

  private static Map<String, Long> timeDeletion(Engine engine, String id) {
    Map<String, Long> millis = new HashMap<>();
    List<RegisteredSink> sinks = engine.delivery().sinks();
    long start = System.nanoTime();
    judge(engine, Stream.of(new PushedChange.Delete(id, 2L)));
    while (millis.size() < sinks.size()) {
      sleep(5);
      Set<String> waiting =
          source(engine)
              .read(
                  transaction ->
                      engine.delivery().sinks().stream()
                          .filter(to -> transaction.outbox().oldestUrgent(to.id()).isPresent())
                          .map(RegisteredSink::name)
                          .collect(Collectors.toSet()));
      long elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      if (elapsed > GIVE_UP.toMillis()) {
        throw new IllegalStateException("A deletion never reached " + waiting);
      }
      sinks.stream()
          .filter(to -> !waiting.contains(to.name()))
          .forEach(to -> millis.putIfAbsent(to.name(), elapsed));
    }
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
                      new PushedChange.Write(
                          word + i,
                          1L,
                          source.encode(RecordContent.ofText(text(word)), Readers.EVERYONE),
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

  private static void judge(Engine engine, Stream<PushedChange> pushes) {
    try (Batch batch = new Batch(source(engine), engine.workspace())) {
      pushes.forEach(batch::add);
      BatchAdmission.judge(engine.sources().pushed("catalog"), "bench", batch, engine.workspace())
          .close();
    }
  }

  /** Asks the stores themselves, since a search would hide what the ledger has deleted. */
  private static void requireFound(Engine engine, int expected) {
    for (RegisteredSink to : engine.delivery().sinks()) {
      Set<String> found = new HashSet<>();
      to.sink().inventory().orElseThrow().scan("catalog", stored -> found.add(stored.id()));
      found.removeIf(id -> !id.startsWith(DOOMED));
      if (found.size() != expected) {
        throw new IllegalStateException(
            to.name() + " holds " + found.size() + " records, not " + expected);
      }
    }
  }

  private static long backlog(Engine engine, RegisteredSink to) {
    return source(engine).read(transaction -> transaction.outbox().backlog(to.id()));
  }

  private static SourceLedger source(Engine engine) {
    return engine.sources().named("catalog").ledger();
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw Problem.interrupted();
    }
  }
}
