package dev.staygone.deliver;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Everything that a reading of a store saw of one key, with digests in place of texts. */
final class StoredRecord {
  final Hash key;
  final List<Revision> revisions = new ArrayList<>();
  final List<Chunk> chunks = new ArrayList<>();

  /** Why the key was in the outbox when the reading began. */
  Outbox.@Nullable Wait waits;

  boolean flagged;

  /**
   * One revision that the store has.
   *
   * @param whole false if some of its chunks are missing
   */
  record Revision(long number, boolean whole, String id) {}

  /** The last four are {@link ChunkDigest}s. */
  record Chunk(int position, long text, long title, long readers, long fields) {}

  StoredRecord(Hash key) {
    this.key = key;
  }

  /**
   * Compares all but the text with the ledger's record.
   *
   * @param anyRevision whether to ignore the revision's number
   */
  StoreComparison.Held compareMetadata(@Nullable LedgerRecord record, boolean anyRevision) {
    if (revisions.isEmpty() && chunks.isEmpty()) {
      return StoreComparison.Held.NOTHING;
    }
    if (record == null || !record.isLive()) {
      return StoreComparison.Held.GHOST;
    }
    if (!anyRevision
        && revisions.stream().anyMatch(stored -> stored.number() != record.revision())) {
      return StoreComparison.Held.OTHER_REVISION;
    }
    long readers = ChunkDigest.of(record.readers());
    if (chunks.stream()
        .anyMatch(chunk -> chunk.position() < 0 || differ(chunk.readers(), readers))) {
      return StoreComparison.Held.OTHER_READERS;
    }
    if (revisions.stream()
        .anyMatch(stored -> ChunkDigest.of(stored.id()) != ChunkDigest.of(record.id()))) {
      return StoreComparison.Held.OTHER_TEXT;
    }
    return revisions.stream().allMatch(Revision::whole)
        ? StoreComparison.Held.SAME
        : StoreComparison.Held.PART;
  }

  /** Compares the chunks with what a delivery would send. Returns nothing if they are the same. */
  Optional<StoreComparison.Held> compareText(Sink.Revision revision, List<String> pieces) {
    long titleDigest = ChunkDigest.of(revision.title());
    long fieldsDigest = ChunkDigest.of(revision.shortFields());
    BitSet positions = new BitSet();
    for (Chunk chunk : chunks) {
      if (chunk.position() >= pieces.size()
          || chunk.text() != ChunkDigest.of(pieces.get(chunk.position()))
          || differ(chunk.title(), titleDigest)
          || differ(chunk.fields(), fieldsDigest)) {
        return Optional.of(StoreComparison.Held.OTHER_TEXT);
      }
      positions.set(chunk.position());
    }
    return positions.cardinality() < pieces.size()
        ? Optional.of(StoreComparison.Held.PART)
        : Optional.empty();
  }

  private static boolean differ(long stored, long wanted) {
    return stored != ChunkDigest.UNKNOWN && stored != wanted;
  }
}
