package dev.staygone.reconcile.tables;

import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.BulkInsert;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The listing of a pass whose buckets are listed on several machines. A source has one at a time.
 */
public sealed class SharedListing {
  private static final String MINE = " from staygone_listed where source = ?";

  private final SqlReader sql;
  final int source;

  private SharedListing(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source().id();
  }

  public static SharedListing in(ReadTransaction tx) {
    return new SharedListing(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /** The number of the pass that the entries belong to, or 0 if they belong to none. */
  public long pass() {
    return sql.number("select pass from staygone_listing where source = ?", source);
  }

  public List<FetchRequest> page(Hash after, int limit) {
    return sql.list(
        "select key, id, version, bucket" + MINE + " and key > ? order by key limit ?",
        row ->
            new FetchRequest(row.hash(), row.text(), SourceVersion.of(row.bytes()), row.integer()),
        source,
        after,
        limit);
  }

  List<Hash> among(Collection<Hash> keys) {
    return sql.listIn(
        "select key" + MINE + " and key" + SqlReader.IN_LIST, ResultRow::hash, keys, source);
  }

  public static final class Writer extends SharedListing {
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
    }

    /** The entries of any earlier pass must be gone. */
    public void open(Pass pass) {
      sql.update(
          "insert into staygone_listing (source, pass) values (?, ?)", source, pass.number());
    }

    /** Leaves out erased records. The source's lock keeps an erasure from committing in between. */
    public void add(Map<Hash, FetchRequest> entries) {
      Set<Hash> erased =
          Set.copyOf(
              sql.listIn(
                  "select key from staygone_erased where source = ? and key" + SqlReader.IN_LIST,
                  ResultRow::hash,
                  entries.keySet(),
                  source));
      BulkInsert.run(
          sql,
          "staygone_listed (source, key, bucket, version, id)",
          "on conflict (source, key) do update set bucket = excluded.bucket, version = excluded.version",
          entries.values().stream().filter(one -> !erased.contains(one.key())).toList(),
          one ->
              SqlReader.values(
                  source, one.key(), one.bucket(), one.listedVersion().bytes(), one.id()));
    }

    /** Detaches the entries from their pass, so that a partly removed listing is never used. */
    public void close() {
      sql.update("delete from staygone_listing where source = ?", source);
    }

    public void remove(List<Hash> keys) {
      sql.updateIn("delete" + MINE + " and key" + SqlReader.IN_LIST, keys, source);
    }
  }
}
