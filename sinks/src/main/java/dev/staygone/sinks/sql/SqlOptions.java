package dev.staygone.sinks.sql;

import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.util.List;

/** The options of the {@code table} and {@code pgvector} sinks, managed or not. */
final class SqlOptions {
  static final Option<String> ANY_URL =
      Option.text(
              "url",
              "`jdbc:sqlite:FILE`, where a relative path starts at the config file, or a PostgreSQL URL.")
          .required("\"jdbc:sqlite:mirror.db\"");
  static final Option<String> POSTGRES_URL =
      Option.text("url", "A PostgreSQL URL.")
          .required("postgresql://user:password@host:5432/database");
  static final Option<String> SCHEMA =
      Option.text("schema", "An existing PostgreSQL schema.").whenAbsent("the search path");
  static final Option<String> TABLE =
      Option.text("table", "Up to 47 bytes, with no dot. It is created if it is missing.")
          .required("mirror");

  static final Option<FrameworkLayout> LAYOUT =
      Option.choice("layout", FrameworkLayout.class, "The framework that filled the table.");
  static final Option<Settings> FILTER =
      Option.map(
          "filter",
          "Values that a row must all have, as `COLUMN: value` or `metadata.FIELD: value`. Other rows are never read or removed.");
  static final Option<Boolean> REWRITE =
      Option.flag(
              "rewrite",
              "Whether to rewrite the table's files after an erased record's rows were removed.")
          .whenAbsent("`false` on PostgreSQL with `managed: false`, or else `true`");

  private SqlOptions() {}

  static List<Option<?>> managed(Option<String> url) {
    return List.of(url, TABLE, SCHEMA);
  }

  static List<Option<?>> foreign(Option<String> url) {
    return List.of(
        url,
        Option.text("table", "An existing table. On PostgreSQL, letter case counts.")
            .whenAbsent("that of `layout`"),
        SCHEMA,
        LAYOUT,
        Option.text("collection", "Required with `layout: langchain`: the collection to audit."),
        Option.texts(
            "id_column", "The column that holds the source's ID. Several are joined with `/`."),
        Option.texts(
                "id_field",
                "Instead of `id_column`: a top-level field of the JSON in `metadata_column`. Several are joined with `/`.")
            .whenAbsent("that of `layout`"),
        Option.text("metadata_column", "A `json`, `jsonb` or text column.")
            .whenAbsent("that of `layout`"),
        Option.text(
                "text_column",
                "The column with each chunk's text. Without one, or with `\"\"`, only whole records are found and removed, with no undo.")
            .whenAbsent("that of `layout`"),
        FILTER,
        REWRITE);
  }
}
