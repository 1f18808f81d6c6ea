package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The listing of a pass whose buckets are listed on several machines. A source has one at a time.
 */
public final class SharedListing {
  private static final String MINE = " from staygone_listed where source = ?";

  private final Sql sql;
  private final int source;

  SharedListing(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source.id();
  }

  /** The number of the pass that the entries belong to, or 0 if they belong to none. */
  public long pass() {
    return sql.number("select pass from staygone_listing where source = ?", source);
  }

  /** The entries of any earlier pass must be gone. */
  public void open(Pass pass) {
    sql.update("insert into staygone_listing (source, pass) values (?, ?)", source, pass.number());
  }

  /**
   * Leaves out erased records. It is the source's lock that keeps an erasure from slipping between.
   */
  public void add(Map<Hash, Question> entries) {
    Set<Hash> erased =
        Set.copyOf(
            sql.listIn(
                "select key from staygone_erased where source = ? and key" + Sql.IN_LIST,
                Row::hash,
                entries.keySet(),
                source));
    BulkInsert.run(
        sql,
        "staygone_listed (source, key, bucket, version, id)",
        "on conflict (source, key) do update set bucket = excluded.bucket, version = excluded.version",
        entries.values().stream().filter(one -> !erased.contains(one.key())).toList(),
        one -> Sql.values(source, one.key(), one.bucket(), one.named().bytes(), one.id()));
  }

  public List<Question> page(Hash after, int limit) {
    return sql.list(
        "select key, id, version, bucket" + MINE + " and key > ? order by key limit ?",
        row -> new Question(row.hash(), row.text(), Version.of(row.bytes()), row.integer()),
        source,
        after,
        limit);
  }

  /** Disowns the entries, so that nobody takes what is left of them for a listing. */
  public void close() {
    sql.update("delete from staygone_listing where source = ?", source);
  }

  List<Hash> among(Collection<Hash> keys) {
    return sql.listIn("select key" + MINE + " and key" + Sql.IN_LIST, Row::hash, keys, source);
  }

  public void remove(List<Hash> keys) {
    sql.updateIn("delete" + MINE + " and key" + Sql.IN_LIST, keys, source);
  }
}
