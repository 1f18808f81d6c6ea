package dev.staygone.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Version;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import java.nio.ByteBuffer;
import java.util.List;

/** More questions than fit in memory, in key order. */
public final class QuestionSpill implements AutoCloseable {
  private final Spill spill;

  public QuestionSpill(Workspace workspace) {
    spill = workspace.spill();
  }

  public void add(Question question) {
    add(
        spill,
        question.key(),
        question.bucket(),
        question.named().bytes(),
        question.id().getBytes(UTF_8));
  }

  /** A listing on disk has the same form. */
  public static void add(Spill spill, Hash key, int bucket, byte[] version, byte[] id) {
    ByteBuffer out =
        spill.add(key, Integer.BYTES + Payloads.size(version) + Payloads.size(id)).putInt(bucket);
    Payloads.put(out, version);
    Payloads.put(out, id);
  }

  public static Question decode(Hash key, ByteBuffer in) {
    int bucket = in.getInt();
    Version version = Version.of(Payloads.bytes(in));
    return new Question(key, Payloads.text(in), version, bucket);
  }

  public long count() {
    return spill.count();
  }

  public Iterable<List<Question>> pages(int size) {
    return () -> {
      Cursor cursor = spill.read();
      return Paged.pages(
              Hash.ZERO, after -> cursor.take(size, QuestionSpill::decode), Question::key)
          .iterator();
    };
  }

  @Override
  public void close() {
    spill.close();
  }
}
