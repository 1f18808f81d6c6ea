package dev.staygone.sinks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.features.Ledgers;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.PushedChange;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourcePolicy;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.processing.Embedder;
import dev.staygone.push.Batch;
import dev.staygone.push.BatchAdmission;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.Window;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import dev.staygone.storage.sql.SqliteDatabase;
import dev.staygone.testkit.SinkFixture;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;

/** A real ledger and its delivery in front of a sink, with faults in between. A word is a chunk. */
final class Pipeline implements AutoCloseable {
  private static final Operator OPERATOR = new Operator("on-call", null);

  private final Sink sink;
  private final String owner;
  private final Ledger ledger;
  private final SourceLedger source;
  private final Workspace workspace;

  /** The owner is the ledger ID that the store is already bound to. */
  Pipeline(Path folder, Sink sink, String owner) {
    this.sink = sink;
    this.owner = owner;
    this.ledger =
        Ledgers.open(
            new SqliteDatabase(folder.resolve("ledger.db")),
            folder.resolve("hash.key"),
            Clock.systemUTC(),
            new Random(1));
    this.source = ledger.source("wiki", false, SourcePolicy.DEFAULT);
    this.workspace = new Workspace(folder, 1, Progress.NONE);
    deliver();
  }

  Hash key(String id) {
    return source.keyOf(id);
  }

  void write(String id, String words) {
    try (Batch batch = new Batch(source, workspace)) {
      batch.add(
          new PushedChange.Write(
              id, 1L, source.encode(RecordContent.ofText(words), Readers.EVERYONE), false, null));
      BatchAdmission.judge(
              new RegisteredSource.Pushed(source, Window.of(Duration.ofDays(1)), Set.of()),
              "job",
              batch,
              workspace)
          .close();
    }
  }

  void delete(String id) {
    source.update(tx -> tx.operatorGate(OPERATOR).delete(id, null));
  }

  void restore(String id) {
    source.update(tx -> tx.operatorGate(OPERATOR).restoreKept(key(id)));
  }

  void deliver() {
    assertThat(deliverBy(sink::apply)).isEmpty();
  }

  void deliverAndDieBeforeAcknowledging() {
    assertThat(
            deliverBy(
                changes -> {
                  assertThat(sink.apply(changes)).isEmpty();
                  throw Problem.failed("The process died.", "Start it again.");
                }))
        .hasSize(1);
  }

  /** The store takes every change but this record's. */
  List<Advice> deliverFailing(String id) {
    return deliverBy(
        changes -> {
          assertThat(
                  sink.apply(
                      changes.stream().filter(change -> !change.key().equals(key(id))).toList()))
              .isEmpty();
          return Set.of(key(id));
        });
  }

  private List<Advice> deliverBy(Function<List<Sink.Change>, Set<Hash>> apply) {
    Sink wrapped =
        new Sink() {
          @Override
          public String claim(String ledgerId) {
            return sink.claim(owner);
          }

          @Override
          public Set<Hash> apply(List<Change> changes) {
            return apply.apply(changes);
          }

          @Override
          public boolean takesVectors() {
            return sink.takesVectors();
          }
        };
    ContentProcessor words =
        body -> new ContentProcessor.Chunks(List.of(((Body.Text) body).text().split(" ", -1)));
    List<RegisteredSink> to = List.of(RegisteredSink.register(ledger, "store", wrapped));
    return new Delivery(ledger, to, words, new Model(), workspace).everything().problems();
  }

  @Override
  public void close() {
    ledger.close();
  }

  private static final class Model implements Embedder {
    @Override
    public VectorSpace space() {
      return SinkFixture.SPACE;
    }

    @Override
    public List<String> fit(String chunk) {
      return List.of(chunk);
    }

    @Override
    public int batchSize() {
      return 16;
    }

    @Override
    public List<float[]> embed(List<String> texts) {
      return texts.stream().map(this::embedNow).toList();
    }

    @Override
    public float[] embedNow(String text) {
      float sine = (float) Math.sin(text.hashCode());
      float cosine = (float) Math.cos(text.hashCode());
      return new float[] {0.6f * sine, 0.6f * cosine, 0.8f * sine, -0.8f * cosine};
    }

    @Override
    public float minSimilarity() {
      return 0;
    }
  }
}
