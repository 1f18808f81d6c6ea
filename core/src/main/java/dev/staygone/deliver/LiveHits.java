package dev.staygone.deliver;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Ids;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks hits from any store against the ledger. */
public final class LiveHits {
  private LiveHits() {}

  /**
   * Returns the IDs that may be shown: live, and readable by one of the principals. An ID that the
   * ledger has never seen is not among them.
   *
   * @param principals null for no check of readers
   */
  public static Set<String> among(
      SourceLedger source, Collection<String> ids, @Nullable Collection<String> principals) {
    List<Hash> keys = ids.stream().filter(id -> Ids.flaw(id) == null).map(source::keyOf).toList();
    return source.read(tables -> tables.records().find(keys)).values().stream()
        .filter(
            record ->
                record.isLive() && (principals == null || record.readers().admitsAny(principals)))
        .map(LedgerRecord::id)
        .collect(Collectors.toSet());
  }
}
