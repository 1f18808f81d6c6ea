package dev.staygone.deliver;

import dev.staygone.ledger.Outbox;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import dev.staygone.workspace.Workspace;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;

/** Collects what a store holds on disk, in any order, and returns it grouped by key. */
final class StoreSnapshot implements AutoCloseable {
  private static final byte REVISION = 0;
  private static final byte CHUNK = 1;
  private static final byte WAITS = 2;
  private static final byte FLAG = 3;
  private static final List<Outbox.Wait> WAIT_KINDS = List.of(Outbox.Wait.values());

  private final Spill spill;

  StoreSnapshot(Workspace workspace) {
    this.spill = workspace.spill();
  }

  void add(Sink.Stored stored) {
    byte[] id = Payloads.of(stored.id());
    Payloads.put(
        spill
            .add(stored.key(), 2 + Long.BYTES + Payloads.size(id))
            .put(REVISION)
            .putLong(stored.revision())
            .put((byte) (stored.whole() ? 1 : 0)),
        id);
  }

  void add(Sink.Chunk chunk) {
    spill
        .add(chunk.key(), 1 + Integer.BYTES + 4 * Long.BYTES)
        .put(CHUNK)
        .putInt(chunk.position())
        .putLong(ChunkDigest.of(chunk.text()))
        .putLong(ChunkDigest.of(chunk.title()))
        .putLong(ChunkDigest.of(chunk.readers()))
        .putLong(ChunkDigest.of(chunk.fields()));
  }

  void add(Hash key, Outbox.Wait waits) {
    spill.add(key, 2).put(WAITS).put((byte) WAIT_KINDS.indexOf(waits));
  }

  void flag(Hash key) {
    spill.add(key, 1).put(FLAG);
  }

  /** Returns the records in key order. Nothing may be added afterwards. */
  Iterator<StoredRecord> read() {
    Cursor cursor = spill.read();
    return new Iterator<>() {
      private boolean more = cursor.next();

      @Override
      public boolean hasNext() {
        return more;
      }

      @Override
      public StoredRecord next() {
        StoredRecord record = new StoredRecord(cursor.key());
        for (; more && cursor.key().equals(record.key); more = cursor.next()) {
          decode(cursor.payload(), record);
        }
        return record;
      }
    };
  }

  private static void decode(ByteBuffer in, StoredRecord record) {
    switch (in.get()) {
      case REVISION ->
          record.revisions.add(
              new StoredRecord.Revision(in.getLong(), in.get() == 1, Payloads.text(in)));
      case CHUNK ->
          record.chunks.add(
              new StoredRecord.Chunk(
                  in.getInt(), in.getLong(), in.getLong(), in.getLong(), in.getLong()));
      case WAITS -> record.waits = WAIT_KINDS.get(in.get());
      default -> record.flagged = true;
    }
  }

  @Override
  public void close() {
    spill.close();
  }
}
