package dev.staygone.push;

import dev.staygone.ledger.ContentCodec;
import dev.staygone.ledger.EncodedContent;
import dev.staygone.ledger.PushedChange;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import dev.staygone.workspace.Workspace;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A writer's changes. All are collected before any is judged, so that one malformed change rejects
 * the whole batch. They wait on disk, so memory does not grow with the batch.
 */
public final class Batch implements AutoCloseable {
  public static final int MAX_ROWS = 10_000_000;

  private static final byte DELETE = 0;
  private static final byte WRITE = 1;
  private static final byte RECREATE = 2;

  private final SourceLedger source;
  private final Workspace workspace;
  private Spill changes;
  private boolean hasParents;
  private boolean hasDeletions;

  public Batch(SourceLedger source, Workspace workspace) {
    this.source = source;
    this.workspace = workspace;
    this.changes = workspace.spill();
  }

  /** A change, and its place in the batch. */
  record Placed(int place, PushedChange push) {}

  public SourceLedger source() {
    return source;
  }

  public EncodedContent encode(RecordContent content, Readers readers) {
    return source.encode(content, readers);
  }

  public void add(PushedChange push) {
    if (changes.count() == MAX_ROWS) {
      throw Problem.badInput(
          "The batch has more than " + MAX_ROWS + " rows.",
          "Split it, and apply the parts in order.");
    }
    List<byte @Nullable []> parts = new ArrayList<>(7);
    parts.add(Payloads.of(push.id()));
    parts.add(Payloads.of(push.generation()));
    byte kind = DELETE;
    if (push instanceof PushedChange.Write write) {
      PushedChange.Parent parent = write.parent();
      kind = write.recreate() ? RECREATE : WRITE;
      parts.add(write.content().bytes());
      parts.add(ContentCodec.encode(write.content().readers()));
      parts.add(write.content().digest().bytes());
      parts.add(parent == null ? null : Payloads.of(parent.id()));
      parts.add(parent == null ? null : Payloads.of(parent.generation()));
      hasParents |= parent != null;
    }
    hasDeletions |= kind == DELETE;
    int place = (int) changes.count();
    int size = Integer.BYTES + 1;
    for (byte[] part : parts) {
      size += Payloads.size(part);
    }
    ByteBuffer out = changes.add(source.keyOf(push.id()), size).putInt(place).put(kind);
    parts.forEach(part -> Payloads.put(out, part));
  }

  public long size() {
    return changes.count();
  }

  /**
   * Reads the changes in key order, which is fastest for the ledger. If parents may make one
   * record's verdict depend on another's, it reads them in their original order.
   */
  Cursor read() {
    if (hasParents || (hasDeletions && source.read(tx -> tx.records().anyHasParent()))) {
      try (Spill byKey = changes) {
        changes = workspace.spill();
        for (Cursor cursor = byKey.read(); cursor.next(); ) {
          ByteBuffer in = cursor.payload();
          changes
              .add(Spill.position(in.getInt(in.position())), cursor.payloadSize())
              .put(in.slice(in.position(), cursor.payloadSize()));
        }
      }
    }
    return changes.read();
  }

  Placed decode(ByteBuffer in) {
    int place = in.getInt();
    byte kind = in.get();
    String id = Payloads.text(in);
    Long generation = Payloads.numberOrNull(in);
    if (kind == DELETE) {
      return new Placed(place, new PushedChange.Delete(id, generation));
    }
    EncodedContent content =
        new EncodedContent(
            Payloads.bytes(in),
            ContentCodec.decodeReaders(Payloads.bytesOrNull(in)),
            Hash.of(Payloads.bytes(in)));
    String parent = Payloads.textOrNull(in);
    Long parentGeneration = Payloads.numberOrNull(in);
    return new Placed(
        place,
        new PushedChange.Write(
            id,
            generation,
            content,
            kind == RECREATE,
            parent == null ? null : new PushedChange.Parent(parent, parentGeneration)));
  }

  @Override
  public void close() {
    changes.close();
  }
}
