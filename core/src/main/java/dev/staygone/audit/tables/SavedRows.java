package dev.staygone.audit.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.ledger.SharedRead;
import dev.staygone.ledger.SharedWrite;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows that fixes removed from other people's stores, until their purge.
 *
 * <p>A fix whose source was in no config leaves <em>unowned</em> rows. They count as a copy of the
 * record with that ID in every source.
 */
public sealed class SavedRows {
  /** Stands for the source of unowned rows. */
  public static final int NO_SOURCE = 0;

  private static final int PAGE_ROWS = 1000;
  private static final int PAGE_BYTES = 2 << 20;

  private final SqlReader sql;

  private SavedRows(SqlReader sql) {
    this.sql = sql;
  }

  public static SavedRows in(SharedRead tx) {
    return new SavedRows(tx.sql());
  }

  public static Writer in(SharedWrite tx) {
    return new Writer(tx.sql());
  }

  /**
   * One fix.
   *
   * @param number rises with each fix
   * @param expires when unowned rows are purged. Others follow their source's {@code purge_after}.
   * @param location the keyed hash of what the store's settings point at
   */
  public record Fix(
      String id,
      long number,
      int source,
      Instant at,
      Instant expires,
      Hash location,
      @Nullable String address,
      boolean undone) {}

  /**
   * One removed row.
   *
   * @param id the source's ID of its record
   */
  public record Row(long number, Hash key, String id, String text, ForeignStore.SavedRow saved) {}

  /** Newest first. */
  public List<Fix> fixes() {
    return sql.list(
        "select id, number, source, at, expires, location, address, undone from staygone_fix order by number desc",
        row ->
            new Fix(
                row.text(),
                row.number(),
                row.integer(),
                row.time(),
                row.time(),
                row.hash(),
                row.textOrNull(),
                row.flag()));
  }

  /** The next rows of a fix: as many as fit in a few megabytes, and at least one. */
  public List<Row> page(Fix fix, long after) {
    long last = after;
    long bytes = 0;
    for (Map.Entry<Long, Long> size :
        sql.list(
            "select number, length(chunk) + length(body) from staygone_saved_row where fix = ? and number > ? order by number limit ?",
            row -> Map.entry(row.number(), row.number()),
            fix.id(),
            after,
            PAGE_ROWS)) {
      if (bytes >= PAGE_BYTES) {
        break;
      }
      last = size.getKey();
      bytes += size.getValue();
    }
    return sql.list(
        "select number, key, id, chunk, row_key, body from staygone_saved_row where fix = ? and number > ? and number <= ? order by number",
        row ->
            new Row(
                row.number(),
                row.hash(),
                row.text(),
                row.text(),
                new ForeignStore.SavedRow(row.text(), row.text())),
        fix.id(),
        after,
        last);
  }

  /** The next records that a fix has rows of, by key, with their IDs. */
  public List<Map.Entry<Hash, String>> records(Fix fix, Hash after) {
    return sql.list(
        "select key, min(id) from staygone_saved_row where source = ? and key > ? and fix = ? group by key order by key limit ?",
        row -> Map.entry(row.hash(), row.text()),
        fix.source(),
        after,
        fix.id(),
        Pagination.SIZE);
  }

  Set<Hash> holding(SourceLedger source, Collection<Hash> keys) {
    Set<Hash> found = new HashSet<>(unowned(source, keys).keySet());
    found.addAll(
        sql.listIn(
            "select distinct key from staygone_saved_row where source = ? and key"
                + SqlReader.IN_LIST,
            ResultRow::hash,
            keys,
            source.id()));
    return found;
  }

  /** For each of these records that has unowned rows, their key. Only the IDs can link the two. */
  Map<Hash, Hash> unowned(SourceLedger source, Collection<Hash> keys) {
    Set<Hash> wanted = new HashSet<>(keys);
    Map<Hash, Hash> found = new HashMap<>();
    Pagination.<Map.Entry<Hash, String>, Hash>items(
            Hash.ZERO,
            after ->
                sql.list(
                    "select key, id from staygone_saved_row where source = ? and key > ? order by key limit ?",
                    row -> Map.entry(row.hash(), row.text()),
                    NO_SOURCE,
                    after,
                    Pagination.SIZE),
            Map.Entry::getKey)
        .forEach(
            row -> {
              Hash key = source.keyOf(row.getValue());
              if (wanted.contains(key)) {
                found.put(key, row.getKey());
              }
            });
    return found;
  }

  public static final class Writer extends SavedRows {
    private final SqlWriter sql;

    private Writer(SqlWriter sql) {
      super(sql);
      this.sql = sql;
    }

    /** Also adds the fix, every time, since a purge may have come between two batches. */
    public int add(Fix fix, List<Row> rows) {
      sql.update(
          "insert into staygone_fix (id, number, source, at, expires, location, address) values (?, ?, ?, ?, ?, ?, ?) on conflict do nothing",
          fix.id(),
          fix.number(),
          fix.source(),
          fix.at(),
          fix.expires(),
          fix.location(),
          fix.address());
      // As bytes, since a text column would not keep a NUL.
      sql.updateEach(
          "insert into staygone_saved_row (fix, number, source, key, id, chunk, row_key, body) values (?, ?, ?, ?, ?, ?, ?, ?)",
          rows,
          row ->
              SqlReader.values(
                  fix.id(),
                  row.number(),
                  fix.source(),
                  row.key(),
                  row.id(),
                  row.text().getBytes(UTF_8),
                  row.saved().key().getBytes(UTF_8),
                  row.saved().data().getBytes(UTF_8)));
      return rows.size();
    }

    public int markUndone(Fix fix) {
      return sql.update("update staygone_fix set undone = 1 where id = ?", fix.id());
    }

    void erase(SourceLedger source, List<Hash> keys) {
      remove(source.id(), keys);
      eraseUnowned(source, keys);
    }

    void eraseUnowned(SourceLedger source, List<Hash> keys) {
      remove(NO_SOURCE, List.copyOf(unowned(source, keys).values()));
    }

    /** Drops the rows that were saved under the bare name of one of these erased files. */
    public int eraseByName(SourceLedger source, Collection<Hash> keys) {
      List<Hash> names = List.copyOf(ErasedNames.of(sql, source, keys).keySet());
      if (!names.isEmpty()) {
        erase(source, names);
      }
      return names.size();
    }

    private void remove(int source, List<Hash> keys) {
      sql.updateIn(
          "delete from staygone_saved_row where source = ? and key" + SqlReader.IN_LIST,
          keys,
          source);
    }

    /** Drops a source's fixes up to this time, and returns how many. */
    int purge(int source, Instant madeBy) {
      return purgeWhere("source = ? and at <= ?", source, madeBy);
    }

    /** Drops the unowned fixes that have expired, and returns how many. */
    public int purgeUnowned(Instant now) {
      return purgeWhere("source = ? and expires <= ?", NO_SOURCE, now);
    }

    private int purgeWhere(String condition, int source, Instant time) {
      List<String> due =
          sql.list(
              "delete from staygone_fix where " + condition + " returning id",
              ResultRow::text,
              source,
              time);
      due.forEach(fix -> sql.update("delete from staygone_saved_row where fix = ?", fix));
      return due.size();
    }
  }
}
