package dev.staygone.reconcile;

import dev.staygone.ledger.Contents;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Spill;
import dev.staygone.storage.Pagination;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.sync.PullRun;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The candidates whose content has arrived under another ID since the last pass, as when a folder
 * is renamed. Deleting them loses nothing, so they do not count against the cap.
 */
final class MovedRecords {
  /** Small, because the contents of one page are in memory together. */
  private static final int PAGE = 100;

  private final long[] sorted;

  private MovedRecords(long[] sorted) {
    this.sorted = sorted;
  }

  /** Each new record with the same content explains one candidate at most. */
  static MovedRecords among(PullRun run, FetchRequestSpill candidates) {
    SourceLedger ledger = run.ledger();
    long since = ledger.read(tx -> PassLog.in(tx).lastSettled());
    try (Spill contents = run.workspace().spill()) {
      if (since > 0) {
        Pagination.<Contents.ContentHash, Long>items(
                since,
                after -> ledger.read(tx -> tx.contents().contentAfter(after, PAGE)),
                Contents.ContentHash::revision)
            .flatMap(arrival -> Stream.ofNullable(arrival.hash()))
            .forEachOrdered(content -> contents.add(content, 0));
      }
      if (contents.count() == 0) {
        return new MovedRecords(new long[0]);
      }
      candidates.pages(PAGE).forEach(page -> ledger.read(tx -> addCandidates(tx, page, contents)));
      return new MovedRecords(match(contents.read(), since));
    }
  }

  private static int addCandidates(ReadTransaction tx, List<FetchRequest> page, Spill contents) {
    Collection<LedgerRecord> records =
        tx.records().find(page.stream().map(FetchRequest::key).toList()).values();
    Map<Long, Optional<Hash>> held =
        tx.contents().contentOf(records.stream().map(LedgerRecord::revision).toList());
    for (LedgerRecord record : records) {
      held.getOrDefault(record.revision(), Optional.empty())
          .ifPresent(
              content ->
                  contents
                      .add(content, 2 * Long.BYTES)
                      .putLong(record.key().high())
                      .putLong(record.revision()));
    }
    return records.size();
  }

  private static long[] match(Cursor cursor, long since) {
    LongStream.Builder moved = LongStream.builder();
    for (boolean more = cursor.next(); more; ) {
      Hash content = cursor.key();
      LongStream.Builder gone = LongStream.builder();
      long arrived = 0;
      for (; more && cursor.key().equals(content); more = cursor.next()) {
        if (cursor.payloadSize() == 0) {
          arrived++;
        } else {
          ByteBuffer candidate = cursor.payload();
          gone.add(candidate.getLong());
          // A candidate's own content does not count as new.
          arrived -= candidate.getLong() > since ? 1 : 0;
        }
      }
      gone.build().limit(Math.max(0, arrived)).forEach(moved);
    }
    return moved.build().sorted().toArray();
  }

  long count() {
    return sorted.length;
  }

  /** Compares the first 64 bits, which is enough for a keyed hash. */
  boolean contains(Hash key) {
    return Arrays.binarySearch(sorted, key.high()) >= 0;
  }
}
