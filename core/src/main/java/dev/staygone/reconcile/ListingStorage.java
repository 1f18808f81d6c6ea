package dev.staygone.reconcile;

import dev.staygone.ledger.SourceVersion;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a listing waits for its diff. One thread at a time may use it. */
sealed interface ListingStorage extends AutoCloseable permits DiskListing, LedgerListing {
  /** How far one bucket's listing has come. */
  record Position(@Nullable String resumeAt, boolean listed) {}

  void add(Hash key, int bucket, SourceVersion version, byte[] id);

  /** Makes what has been added outlive the process, if this shelf can. */
  void checkpoint(Map<Integer, Position> positions);

  /**
   * Reads in key order, in the form of a {@link QuestionSpill}. Nothing may be added afterwards.
   */
  Cursor read();

  @Override
  void close();
}
