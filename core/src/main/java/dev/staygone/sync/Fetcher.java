package dev.staygone.sync;

import dev.staygone.ledger.ErasedKeys;
import dev.staygone.ledger.PictureCodec;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Reply;
import dev.staygone.ledger.Sealed;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Transaction;
import dev.staygone.ledger.Version;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Progress;
import dev.staygone.spi.Source;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Fetches the records that a listing has and the ledger lacks. */
public final class Fetcher {
  private static final int BULK_PAGE = 10_000;

  private final Run run;
  private final Asker asker;

  public Fetcher(Run run) {
    this.run = run;
    this.asker = new Asker(run, "reconciliation", true);
  }

  /** How many of the records that never were live the source did not find, or would not give. */
  public long unfetchable() {
    return asker.unfetchable();
  }

  public void fetch(QuestionSpill wanted) {
    int batchSize = run.source().traits().batchSize();
    Optional<Source.BulkRead> bulk = run.source().bulkRead();
    try (Progress.Task progress = run.progress("fetching", wanted.count())) {
      if (bulk.isPresent() && wanted.count() > batchSize) {
        fetchInBulk(bulk.get(), wanted, progress);
        return;
      }
      for (List<Question> page : wanted.pages(batchSize)) {
        asker.ask(asker.sift(page, true));
        progress.advance(page.size());
      }
    }
  }

  /** Sorts the answers first, since the ledger takes writes fastest in key order. */
  private void fetchInBulk(Source.BulkRead bulk, QuestionSpill wanted, Progress.Task progress) {
    SourceLedger ledger = run.ledger();
    long number = ledger.write(Transaction::draw);
    try (Spill answers = run.workspace().spill()) {
      ErasedKeys erased = new ErasedKeys(ledger);
      bulk.readAll(
          asker::admitExport,
          (id, answer) -> {
            Hash key = ledger.keyOf(id);
            if (erased.contains(key, id)) {
              return;
            }
            if (answer instanceof Answer.Present record) {
              Payloads.add(
                  answers,
                  key,
                  PictureCodec.encode(record.picture()),
                  PictureCodec.encode(record.readers()),
                  Version.of(record.version()).bytes(),
                  pack(record.containers()));
            } else {
              // It overrules an earlier answer, and leaves the record to be asked about.
              answers.add(key, 0);
            }
          });
      Cursor cursor = answers.read();
      boolean more = cursor.nextDistinct();
      for (List<Question> page : wanted.pages(BULK_PAGE)) {
        List<Question> unanswered = new ArrayList<>();
        for (Question question : asker.sift(page, true)) {
          while (more && cursor.key().compareTo(question.key()) < 0) {
            more = cursor.nextDistinct();
          }
          if (more && cursor.key().equals(question.key()) && cursor.payloadSize() > 0) {
            asker.admit(new Reply(question, number, decode(cursor.payload())));
          } else {
            unanswered.add(question);
          }
        }
        unanswered.addAll(asker.finish());
        asker.ask(unanswered);
        progress.advance(page.size());
      }
    }
  }

  private Reply.Present decode(ByteBuffer in) {
    Sealed picture =
        run.ledger().seal(Payloads.bytes(in), PictureCodec.decodeReaders(Payloads.bytesOrNull(in)));
    Version version = Version.of(Payloads.bytes(in));
    Set<Hash> containers = new HashSet<>();
    for (ByteBuffer keys = ByteBuffer.wrap(Payloads.bytes(in)); keys.hasRemaining(); ) {
      containers.add(new Hash(keys.getLong(), keys.getLong()));
    }
    return new Reply.Present(picture, version, containers);
  }

  private byte[] pack(List<String> containers) {
    ByteBuffer keys = ByteBuffer.allocate(containers.size() * Hash.BYTES);
    containers.forEach(id -> keys.put(run.ledger().keyOf(id).bytes()));
    return keys.array();
  }
}
