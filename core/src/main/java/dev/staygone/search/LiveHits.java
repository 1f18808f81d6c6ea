package dev.staygone.search;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Ids;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Checks hits from any store against the ledger. */
public final class LiveHits {
  private LiveHits() {}

  /**
   * Returns the IDs that are live and that the viewer may read. An ID that the ledger has never
   * seen is not among them.
   */
  public static Set<String> among(SourceLedger source, Collection<String> ids, Viewer viewer) {
    List<Hash> keys = ids.stream().filter(id -> Ids.flaw(id) == null).map(source::keyOf).toList();
    return source.read(tx -> served(tx, tx.records().find(keys).values(), viewer)).stream()
        .map(LedgerRecord::id)
        .collect(Collectors.toSet());
  }

  /** Returns nothing while the records date from other settings, as their readers may be wrong. */
  static List<LedgerRecord> served(
      ReadTransaction tx, Collection<LedgerRecord> records, Viewer viewer) {
    return tx.hasCurrentSettings()
        ? records.stream().filter(record -> record.isLive() && viewer.mayRead(record)).toList()
        : List.of();
  }
}
