package dev.staygone.reconcile;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Pictures;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Spill;
import dev.staygone.sync.QuestionSpill;
import dev.staygone.sync.Run;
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
final class Moves {
  /** Their pictures are in memory together. */
  private static final int PAGE = 100;

  private final long[] sorted;

  private Moves(long[] sorted) {
    this.sorted = sorted;
  }

  /** Each arrival accounts for one candidate at most. */
  static Moves among(Run run, QuestionSpill candidates) {
    SourceLedger ledger = run.ledger();
    long since = ledger.read(tables -> tables.passLog().lastSettled());
    try (Spill contents = run.workspace().spill()) {
      if (since > 0) {
        Paged.<Pictures.ContentHash, Long>items(
                since,
                after -> ledger.read(tables -> tables.pictures().contentAfter(after, PAGE)),
                Pictures.ContentHash::revision)
            .flatMap(arrival -> Stream.ofNullable(arrival.hash()))
            .forEachOrdered(content -> contents.add(content, 0));
      }
      if (contents.count() == 0) {
        return new Moves(new long[0]);
      }
      candidates
          .pages(PAGE)
          .forEach(page -> ledger.read(tables -> addCandidates(tables, page, contents)));
      return new Moves(match(contents.read(), since));
    }
  }

  private static int addCandidates(Tables tables, List<Question> page, Spill contents) {
    Collection<LedgerRecord> records =
        tables.records().find(page.stream().map(Question::key).toList()).values();
    Map<Long, Optional<Hash>> held =
        tables.pictures().contentOf(records.stream().map(LedgerRecord::revision).toList());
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
          // A candidate's own picture is no arrival.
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

  /** Half of a secret 128-bit hash decides. */
  boolean contains(Hash key) {
    return Arrays.binarySearch(sorted, key.high()) >= 0;
  }
}
