package dev.staygone.storage.sql;

import java.util.Map;

/** The few places where the databases' SQL differs. */
public enum Dialect {
  SQLITE(
      "blob",
      "integer",
      "without rowid",
      "cast(group_concat(key, '') as blob)",
      "cast(group_concat(bucket) as blob), cast(group_concat(version, x'00') as blob)"),
  POSTGRESQL(
      "bytea",
      "bigint",
      // Room in each page lets a row be updated in place, without touching its indexes.
      "with (fillfactor = 80)",
      "string_agg(key, '' order by key)",
      """
      convert_to(string_agg(bucket::text, ',' order by key), 'UTF8'),
      string_agg(version, decode('00', 'hex') order by key)""");

  private final String bytes;
  private final String slot;
  private final String clustered;
  private final String packedKeys;
  private final String packedRest;

  Dialect(String bytes, String slot, String clustered, String packedKeys, String packedRest) {
    this.bytes = bytes;
    this.slot = slot;
    this.clustered = clustered;
    this.packedKeys = packedKeys;
    this.packedRest = packedRest;
  }

  Map<String, String> placeholders() {
    // Only on SQLite does a migration commit together with the record that it ran.
    String addColumn = this == SQLITE ? "add column" : "add column if not exists";
    // The first byte of a stored content whose body is a document.
    String documentKind = this == SQLITE ? "x'02'" : "decode('02', 'hex')";
    return Map.of(
        "bytes",
        bytes,
        "slot",
        slot,
        "clustered",
        clustered,
        "add_column",
        addColumn,
        "document_kind",
        documentKind);
  }

  /** With no statistics, SQLite would scan the primary key rather than use a partial index. */
  public String indexedBy(String index) {
    return this == SQLITE ? " indexed by " + index : "";
  }

  /** A left join by key. With no statistics, PostgreSQL might scan the whole source instead. */
  public String lookUp(String table, String alias, String condition) {
    return this == SQLITE
        ? "left join %s %s on %s".formatted(table, alias, condition)
        : "left join lateral (select * from %s %s where %s offset 0) %s on true"
            .formatted(table, alias, condition, alias);
  }

  /** Joins each column into one value, which is much faster to read than rows. */
  public String packedBlock() {
    return packedKeys + ", " + packedRest;
  }

  /** Joins the keys of rows that come in key order. */
  public String packedKeys() {
    return packedKeys;
  }
}
