package dev.staygone.guard;

import dev.staygone.gate.LifecycleState;
import dev.staygone.guard.tables.ErasedDigests;
import dev.staygone.ledger.JournalEntry;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.sql.SqlWriter;
import java.util.Collection;
import java.util.List;

/**
 * Copies the ledger's deletions and erasures to a guard. The guard keeps the position, so a
 * restored database catches up.
 */
final class GuardWitnesses {
  private GuardWitnesses() {}

  static void copy(InstalledGuard guard, GuardKind kind) {
    SourceLedger source = guard.source();
    GuardHome home = guard.home();
    String reader = readerName(source);
    long copied =
        guard
            .database()
            .transaction(
                sql ->
                    sql.number(
                        home.sql("select copied from ${guard}state where ledger = ?"), reader));
    // A position beyond the journal's end is from before the ledger was restored.
    long start = copied > source.read(JournalEntry::lastNumber) ? 0 : copied;
    boolean folds = foldsCase(guard.database(), home);
    long resumed = source.read(ReadTransaction::state).resumed();
    guard
        .database()
        .update(
            sql ->
                sql.update(
                    home.sql(
                        "update ${guard}state set ledger = ?, copied = 0, resumed = ? where ledger is distinct from ?"),
                    reader,
                    resumed,
                    reader));
    for (List<JournalEntry> page :
        Pagination.<JournalEntry, Long>pages(
            start,
            after -> source.read(tx -> JournalEntry.after(tx, after, Pagination.SIZE)),
            JournalEntry::number)) {
      Collection<LedgerRecord> records =
          source
              .read(tx -> tx.records().find(page.stream().map(JournalEntry::key).toList()))
              .values();
      List<Hash> erased =
          records.stream()
              .filter(record -> record.state() == LifecycleState.ERASED)
              .map(LedgerRecord::key)
              .toList();
      Collection<Hash> digests = source.read(tx -> ErasedDigests.in(tx).find(erased, folds));
      // A record that was erased, or that only the journal knows, has no ID.
      List<LedgerRecord> named =
          records.stream()
              .filter(record -> source.keyOf(record.id()).equals(record.key()))
              .toList();
      guard
          .database()
          .update(
              sql -> {
                bar(sql, home, digests);
                kind.copyWitnesses(sql, home, named);
                sql.update(
                    home.sql("update ${guard}state set copied = ?"),
                    page.get(page.size() - 1).number());
              });
    }
  }

  /** Whether the guard takes IDs that differ only in case for one record. */
  static boolean foldsCase(GuardDatabase database, GuardHome home) {
    return database.transaction(
        sql -> home.has(sql, "state") && sql.exists(home.sql("${guard}state where folds_case")));
  }

  private static String readerName(SourceLedger source) {
    return source.ledger().id() + "/" + source.id();
  }

  /** Marks records as erased, and drops what is kept of them. */
  static void bar(SqlWriter sql, GuardHome home, Collection<Hash> digests) {
    if (digests.isEmpty()) {
      return;
    }
    Object list = array(digests);
    sql.update(
        home.sql(
            """
        insert into ${guard}witness as w (key, lookup, erased)
        select distinct ${guard}key_of(digest), ${guard}lookup_of(digest), true from unnest(?::bytea[]) digest
        on conflict (key) do update set erased = true where not w.erased"""),
        list);
    for (String table : GuardCopy.TABLES) {
      sql.update(
          home.sql(
              "delete from ${guard}"
                  + table
                  + " where key in (select ${guard}key_of(one) from unnest(?::bytea[]) one)"),
          list);
    }
  }

  /** A value for a parameter of the type bytea[]. */
  static Object array(Collection<Hash> hashes) {
    return hashes.stream().map(Hash::bytes).toArray(byte[][]::new);
  }
}
