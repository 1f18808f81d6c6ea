package dev.staygone.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Version;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Spill;
import dev.staygone.sync.QuestionSpill;
import dev.staygone.sync.Run;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A listing in the ledger, which several machines add to. */
final class LedgerShelf implements Shelf {
  private static final int ROWS = 5000;

  private final Run run;
  private final SourceLedger ledger;
  private final long pass;
  private final long erasures;
  private final Map<Hash, Question> waiting = new TreeMap<>();
  private @Nullable Spill copy;

  LedgerShelf(Run run, long pass) {
    this.run = run;
    this.ledger = run.ledger();
    this.pass = pass;
    this.erasures = ledger.read(tables -> tables.erasures().count());
  }

  /** Removes whatever listing the ledger has. Call it holding the pass's lock. */
  static void clear(SourceLedger ledger) {
    if (ledger.read(tables -> tables.sharedListing().pass()) != 0) {
      ledger.update(
          tx -> {
            tx.sharedListing().close();
            tx.buckets().forgetCheckpoints();
          });
    }
    for (List<Question> page : pages(ledger)) {
      ledger.update(tx -> tx.sharedListing().remove(page.stream().map(Question::key).toList()));
    }
  }

  private static Iterable<List<Question>> pages(SourceLedger ledger) {
    return Paged.pages(
        Hash.ZERO,
        after -> ledger.read(tables -> tables.sharedListing().page(after, ROWS)),
        Question::key);
  }

  @Override
  public void add(Hash key, int bucket, Version version, byte[] id) {
    waiting.put(key, new Question(key, new String(id, UTF_8), version, bucket));
    if (waiting.size() == ROWS) {
      checkpoint(Map.of());
    }
  }

  @Override
  public void checkpoint(Map<Integer, Position> positions) {
    ledger.update(
        tx -> {
          if (tx.sharedListing().pass() != pass) {
            throw Problem.failed(
                "A later pass over source '" + ledger.name() + "' has taken the place of this one.",
                "Nothing needs doing.");
          }
          tx.sharedListing().add(waiting);
          // A token could spell an ID that was erased meanwhile.
          boolean keepTokens = tx.erasures().count() == erasures;
          positions.forEach(
              (id, at) ->
                  tx.buckets()
                      .checkpoint(
                          id,
                          new Bucket.Checkpoint(
                              0, keepTokens ? at.resumeAt() : null, at.listed())));
        });
    waiting.clear();
  }

  @Override
  public Cursor read() {
    if (copy == null) {
      copy = run.workspace().spill();
      for (List<Question> page : pages(ledger)) {
        for (Question one : page) {
          QuestionSpill.add(
              copy, one.key(), one.bucket(), one.named().bytes(), one.id().getBytes(UTF_8));
        }
      }
    }
    return copy.read();
  }

  @Override
  public void close() {
    if (copy != null) {
      copy.close();
    }
  }
}
