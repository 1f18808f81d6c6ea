package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.sql.BulkInsert;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Erases records in a backup of the ledger. Nothing is added to the backup's journal table,
 * decision log or outbox, so it stays at the same position in all three. The erased records are
 * marked instead. If the backup is ever restored, with or without the journal, an erasure request
 * is opened for them.
 */
public final class BackupErasure {
  /**
   * The placeholder for the request's ID, until the backup is restored and the request is opened.
   */
  private static final String OWED = "owed";

  private static final Operator OPERATOR = new Operator("journal", null);

  private BackupErasure() {}

  public static void run(Ledger ledger, Ledger copy, String mark) {
    copy.write(shared -> shared.sql().update("update staygone_ledger set backup_mark = ?", mark));
    Map<String, SourceLedger> sources =
        copy.sources().stream().collect(Collectors.toMap(SourceLedger::keyName, source -> source));
    for (SourceLedger source : ledger.sources()) {
      SourceLedger there = sources.get(source.keyName());
      if (there != null) {
        ErasedSubjects.copy(source, there);
      }
      for (List<Hash> page :
          Pagination.<Hash, Hash>pages(
              Hash.ZERO,
              after -> source.read(tx -> tx.erasures().keys(source.id(), after, Pagination.SIZE)),
              key -> key)) {
        if (there == null) {
          copy.write(
              shared -> {
                copy.features()
                    .forEach(feature -> feature.eraseWithoutSource(shared, source, page));
                return true;
              });
          continue;
        }
        Commit.run(copy, commit -> erase(commit.lock(there), page));
        if (!there.readUnchecked(tx -> new RecordTraces(tx).holding(page)).isEmpty()) {
          throw Problem.failed(
              "A table of it still has a record's ID or content.",
              "Destroy the file, and retire it.");
        }
      }
    }
  }

  private static int erase(WriteTransaction tx, List<Hash> page) {
    Set<Hash> held = new RecordTraces(tx).holding(page);
    Set<Hash> known = tx.records().find(page).keySet();
    List<Hash> keys =
        page.stream().filter(key -> held.contains(key) || !known.contains(key)).toList();
    if (keys.isEmpty()) {
      return 0;
    }
    int source = tx.source().id();
    tx.transitions.journal.disable();
    new RecordTraces.Writer(tx).remove(keys);
    tx.transitions.rows.load(keys);
    keys.forEach(key -> tx.transitions.erase(key, OPERATOR.actor()));
    tx.transitions.flush();
    tx.sql()
        .updateEach(
            "delete from staygone_outbox where sink in (select id from staygone_sink) and source = ? and key = ?",
            keys,
            key -> SqlReader.values(source, key));
    BulkInsert.run(
        tx.sql(),
        "staygone_erased (source, key, erasure, held)",
        "on conflict do nothing",
        keys,
        key -> SqlReader.values(source, key, OWED, false));
    return keys.size();
  }

  /**
   * Opens a request for the records that were erased while this ledger was a backup, so that the
   * sinks are checked too. Returns the sources that had such records.
   */
  static List<SourceLedger> openOwed(Ledger ledger) {
    List<Integer> owing =
        ledger.read(
            shared ->
                shared
                    .sql()
                    .list(
                        "select distinct source from staygone_erased where erasure = ?",
                        ResultRow::integer,
                        OWED));
    List<SourceLedger> sources =
        owing.isEmpty()
            ? List.of()
            : ledger.sources().stream().filter(source -> owing.contains(source.id())).toList();
    sources.forEach(source -> Commit.run(ledger, commit -> openOwed(commit.lock(source))));
    return sources;
  }

  private static int openOwed(WriteTransaction tx) {
    Set<Hash> keys =
        Set.copyOf(
            tx.sql()
                .list(
                    "delete from staygone_erased where erasure = ? and source = ? returning key",
                    ResultRow::hash,
                    OWED,
                    tx.source().id()));
    if (!keys.isEmpty()) {
      ErasureGate.erase(
          tx,
          ErasureGate.open(tx.source().ledger(), tx, ErasureLog.Basis.JOURNAL, OPERATOR, null),
          keys);
    }
    return keys.size();
  }
}
