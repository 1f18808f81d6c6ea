package dev.staygone.erase;

import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Suggests records for requested IDs that matched nothing. An ID that is one letter off is not
 * suggested, since that is usually someone else's record.
 */
final class NearIds {
  private static final int LOOKED_UP = 100;

  private final SourceLedger source;
  private final List<String> missed;
  private final Set<NearMatch> found = new LinkedHashSet<>();

  private NearIds(SourceLedger source, List<String> missed) {
    this.source = source;
    this.missed = missed;
  }

  /** Omits the records that the request already includes. */
  static List<NearMatch> of(
      SourceLedger source, List<String> missed, Predicate<NearMatch> isChosen) {
    NearIds near = new NearIds(source, missed);
    near.asKeys();
    near.inOtherSpellings();
    near.inOtherSources();
    return near.found.stream().filter(isChosen.negate()).limit(NearMatch.MOST).toList();
  }

  private void asKeys() {
    missed.stream()
        .flatMap(id -> Hash.parse(id.strip().toLowerCase(Locale.ROOT)).stream())
        .limit(LOOKED_UP)
        .flatMap(key -> source.read(tx -> IdSearch.idOf(tx, key)).stream())
        .forEach(id -> offer(source, id, "What you gave is its keyed hash."));
  }

  private void inOtherSpellings() {
    Set<String> outlines = missed.stream().map(NearMatch::normalized).collect(Collectors.toSet());
    Stream.concat(
            Pagination.<LedgerRecord, Hash>items(
                    Hash.ZERO,
                    after -> source.read(tx -> tx.records().page(after, Pagination.SIZE)),
                    LedgerRecord::key)
                .filter(row -> row.state() != LifecycleState.ERASED)
                .map(LedgerRecord::id),
            Pagination.<Holds.Hold, Long>items(
                    0L,
                    after -> source.read(tx -> tx.holds().page(after, Pagination.SIZE)),
                    Holds.Hold::number)
                .map(Holds.Hold::id))
        .filter(id -> outlines.contains(NearMatch.normalized(id)))
        .limit(LOOKED_UP)
        .forEach(
            id ->
                offer(
                    source,
                    id,
                    "It differs only in spaces, letter case, quotes or leading zeros."));
  }

  private void inOtherSources() {
    for (SourceLedger other : source.ledger().sources()) {
      if (other.id() != source.id()) {
        missed.stream()
            .limit(LOOKED_UP)
            .flatMap(id -> other.read(tx -> IdSearch.idOf(tx, other.keyOf(id))).stream())
            .forEach(id -> offer(other, id, "It has that ID, in another source."));
      }
    }
  }

  private void offer(SourceLedger in, String id, String difference) {
    found.add(new NearMatch(in.name(), id, null, difference));
  }
}
