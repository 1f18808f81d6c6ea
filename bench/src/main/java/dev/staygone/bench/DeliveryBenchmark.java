package dev.staygone.bench;

import static java.util.Objects.requireNonNull;

import dev.staygone.bench.Comparison.Round;
import dev.staygone.bench.Target.Item;
import dev.staygone.bench.Target.Place;
import dev.staygone.content.TextProcessor;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.features.Ledgers;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.PushedChange;
import dev.staygone.ledger.SourcePolicy;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.processing.Embedder;
import dev.staygone.push.Batch;
import dev.staygone.push.BatchAdmission;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.Window;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.storage.LocalFiles;
import dev.staygone.storage.sql.SqliteDatabase;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A full outbox delivered to each kind of sink, against a plain bulk load into the same store. */
final class DeliveryBenchmark implements Benchmark {
  private static final int BATCH = 10_000;
  private static final String SOURCE = "catalog";

  /** An HNSW index takes this many times longer over a row. */
  private static final int VECTOR_COST = 25;

  /** The size of a record. Each workload has about as much text in all. */
  private enum Size {
    SHORT(200),
    LONG(4000);

    final int characters;

    Size(int characters) {
      this.characters = characters;
    }
  }

  @Override
  public String name() {
    return "delivery";
  }

  @Override
  public void run(Setup setup, Consumer<Comparison> results) {
    for (SinkStore store : SinkStore.available(setup)) {
      int rows = setup.rows() / (store == SinkStore.PGVECTOR ? VECTOR_COST : 1);
      // Unreported, to let the compiler warm up.
      setup.inFolder(folder -> round(store, folder, items(rows / 2, Size.SHORT)));
      for (Size size : Size.values()) {
        List<Item> items = items(rows, size);
        List<Map<String, Round>> rounds =
            Stream.generate(() -> setup.inFolder(folder -> round(store, folder, items)))
                .limit(setup.rounds())
                .toList();
        for (String method : rounds.get(0).keySet()) {
          results.accept(
              new Comparison(
                  "%s, %s records, against %s"
                      .formatted(EnumNames.of(store), EnumNames.of(size), method),
                  items.size(),
                  rounds.stream().map(round -> requireNonNull(round.get(method))).toList()));
        }
      }
    }
  }

  /** Returns the times against each way to load the store. */
  private static Map<String, Round> round(SinkStore store, Path folder, List<Item> items) {
    Workspace workspace = new Workspace(folder, Workspace.DEFAULT_THREADS, Progress.NONE);
    Embedder embedder = store == SinkStore.PGVECTOR ? new RandomEmbedder() : null;
    try (Ledger ledger =
            Ledgers.open(
                new SqliteDatabase(folder.resolve("ledger.db")),
                folder.resolve("hash.key"),
                Clock.systemUTC(),
                new Random(1));
        Target target = store.create(LocalFiles.folder(folder.resolve("store")));
        Sink sink = open(target, Place.OURS, embedder, folder)) {
      try (Sink creator = open(target, Place.PLAIN, embedder, folder)) {
        creator.claim(ledger.id());
      }
      List<RegisteredSink> to = List.of(RegisteredSink.register(ledger, "sink", sink));
      Delivery delivery = new Delivery(ledger, to, new TextProcessor(), embedder, workspace);
      // Creates the store, so that what follows is no backfill.
      delivery.everything();
      queue(ledger, workspace, items);

      long start = System.nanoTime();
      Delivery.Report report = delivery.everything();
      long ours = System.nanoTime() - start;

      if (!report.problems().isEmpty() || wholeRecordsIn(sink) != items.size()) {
        throw new IllegalStateException("Not every record arrived. " + report.problems());
      }
      Map<String, Round> rounds = new LinkedHashMap<>();
      target.load(items).forEach(load -> rounds.put(load.method(), new Round(ours, load.nanos())));
      return rounds;
    }
  }

  private static Sink open(Target target, Place place, @Nullable Embedder embedder, Path folder) {
    ConnectorContext context =
        new ConnectorContext(folder, Clock.systemUTC(), embedder == null ? null : embedder.space());
    return target.type().open("sink", Settings.of("sink", target.settings(place), folder), context);
  }

  private static int wholeRecordsIn(Sink sink) {
    Set<Hash> keys = new HashSet<>();
    sink.inventory()
        .orElseThrow()
        .scan(
            SOURCE,
            stored -> {
              if (stored.whole()) {
                keys.add(stored.key());
              }
            });
    return keys.size();
  }

  private static void queue(Ledger ledger, Workspace workspace, List<Item> items) {
    var mirror =
        new RegisteredSource.Pushed(
            ledger.source(SOURCE, false, SourcePolicy.DEFAULT),
            Window.of(Duration.ofDays(1)),
            Set.of());
    for (int from = 0; from < items.size(); from += BATCH) {
      try (Batch batch = new Batch(mirror.ledger(), workspace)) {
        for (Item item : items.subList(from, Math.min(items.size(), from + BATCH))) {
          var content = batch.encode(RecordContent.ofText(item.text()), Readers.EVERYONE);
          batch.add(new PushedChange.Write(item.id(), 1L, content, false, null));
        }
        BatchAdmission.judge(mirror, "bench", batch, workspace).close();
      }
    }
  }

  private static List<Item> items(int rows, Size size) {
    Random random = new Random(1);
    ContentProcessor processor = new TextProcessor();
    List<Item> items = new ArrayList<>();
    for (int i = 0; i < Math.max(1, rows / (size.characters / Size.SHORT.characters)); i++) {
      StringBuilder words = new StringBuilder();
      while (words.length() < size.characters) {
        words.append(Integer.toString(50_000 + random.nextInt(20_000), 36)).append(' ');
      }
      String text = words.toString();
      var chunks = (ContentProcessor.Chunks) processor.process(RecordContent.ofText(text).body());
      items.add(new Item("sku-" + i, text, chunks.chunks()));
    }
    return items;
  }
}
