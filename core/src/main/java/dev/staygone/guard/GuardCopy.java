package dev.staygone.guard;

import dev.staygone.guard.tables.ErasedDigests;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Advice;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Erases records from what a guard has held and logged, down to the bytes. */
record GuardCopy(SourceLedger source, GuardDatabase database, GuardHome home) {
  /** The tables that can hold an ID, content or a hash of content. */
  static final List<String> TABLES = List.of("hold", "log", "dismissed");

  /** A guard with a fault may not have shown its held rows to a search for a subject. */
  ErasableCopy.ReadBack erase(Set<Hash> keys, @Nullable Advice fault) {
    boolean folds = GuardWitnesses.foldsCase(database, home);
    Set<Hash> digests =
        new HashSet<>(source.<List<Hash>>read(tx -> ErasedDigests.in(tx).find(keys, folds)));
    // The IDs here also find a record whose digest the ledger lacks.
    idsAmong(keys)
        .forEach(id -> digests.add(ErasedDigests.digestOf(folds ? ErasedDigests.fold(id) : id)));
    database.update(sql -> GuardWitnesses.bar(sql, home, digests));
    database.update(
        sql -> {
          // This waits for writers that were refused before the witnesses committed. Later ones
          // keep nothing.
          sql.update(
              home.sql("lock table ${guard}hold, ${guard}log, ${guard}dismissed, ${guard}spare"));
          GuardWitnesses.bar(sql, home, digests);
          TABLES.forEach(table -> rewrite(sql, table));
        });
    int left = idsAmong(keys).size();
    if (left > 0) {
      return ErasableCopy.ReadBack.pending(
          "It still names " + left + " of the records. Run: staygone erasures resume");
    }
    if (fault != null
        && source.read(ReadTransaction::subjectField).isPresent()
        && database.<Boolean>transaction(sql -> sql.exists(home.sql("${guard}hold")))) {
      return ErasableCopy.ReadBack.pending(fault.cause() + " " + fault.nextStep());
    }
    String position =
        database.transaction(
            sql ->
                sql.first("select pg_current_wal_insert_lsn()::text", ResultRow::text)
                    .orElseThrow());
    return new ErasableCopy.ReadBack(
        true,
        ErasableCopy.Check.BYTES,
        "Its held rows and its log were written anew without the records, and the old files were dropped.",
        "The write-ahead log up to "
            + position
            + ", and so archives, dumps and replicas from before that position. "
            + ErasableCopy.FREED_BLOCKS,
        position);
  }

  /**
   * TRUNCATE gives a table new files, and needs neither its owner nor the end of older
   * transactions.
   */
  private void rewrite(SqlWriter sql, String table) {
    String name = "${guard}" + table;
    for (String statement :
        List.of(
            "insert into ${guard}spare (kept) select r::text from " + name + " r",
            "truncate " + name,
            "insert into "
                + name
                + " select (r).* from (select kept::"
                + name
                + " from ${guard}spare offset 0) saved (r)",
            "truncate ${guard}spare")) {
      sql.update(home.sql(statement));
    }
  }

  Set<String> idsAmong(Set<Hash> keys) {
    Set<String> found = new HashSet<>();
    Pagination.<Map.Entry<Hash, String>, Hash>items(
            Hash.ZERO,
            after ->
                database.transaction(
                    sql ->
                        sql.list(
                            home.sql(
                                "select key, id from ${guard}hold where key > ? union select key, id from ${guard}log where key > ? order by key limit ?"),
                            row -> Map.entry(row.hash(), row.text()),
                            after,
                            after,
                            Pagination.SIZE)),
            Map.Entry::getKey)
        .map(Map.Entry::getValue)
        .filter(id -> keys.contains(source.keyOf(id)))
        .forEach(found::add);
    return found;
  }
}
