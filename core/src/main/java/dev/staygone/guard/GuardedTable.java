package dev.staygone.guard;

import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.SpellingAdvice;
import dev.staygone.storage.sql.SqlReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The table that a guard is for, as the catalog has it now.
 *
 * @param flaw why no guard can work on it, if there is a reason
 * @param hasUniqueId whether an index that is checked at once makes its ID columns unique
 */
record GuardedTable(
    PostgresTable.Layout layout,
    String schema,
    String name,
    Map<String, Column> columns,
    boolean hasUniqueId,
    @Nullable String flaw) {
  /** Types whose text does not depend on a setting. */
  private static final Set<String> PLAIN_TYPES =
      Set.of(
          "text",
          "character varying",
          "bpchar",
          "name",
          "smallint",
          "integer",
          "bigint",
          "numeric",
          "uuid",
          "boolean",
          "json",
          "jsonb");

  /** Types in whose text two values never differ only by case. */
  private static final Set<String> CASELESS_TYPES =
      Set.of(
          "smallint",
          "integer",
          "bigint",
          "uuid",
          "date",
          "timestamp with time zone",
          "timestamp without time zone");

  /** One column, with SQL for its type and for that type's equality operator. */
  record Column(String name, String type, String baseType, String equality, boolean generated) {
    String sql() {
      return SqlText.name(name);
    }

    boolean hasPlainText() {
      return PLAIN_TYPES.contains(baseType);
    }

    /** Its value in a JSON object of cells. */
    String in(String cells) {
      return "pg_catalog.jsonb_extract_path_text(%s, %s)::%s"
          .formatted(cells, SqlText.literal(name), type);
    }
  }

  static GuardedTable read(SqlReader sql, PostgresTable.Layout layout) {
    Map<String, Column> columns = new LinkedHashMap<>();
    sql.list(
            """
        select attname, format_type(atttypid, -1), format_type(base, -1), coalesce((
            select format('operator(%s.=)', oprnamespace::regnamespace) from pg_operator
            where oprname = '=' and oprleft = base and oprright = base order by oid limit 1), 'operator(pg_catalog.=)'),
          (attgenerated <> '')::int
        from pg_attribute join pg_type t on t.oid = atttypid, coalesce(nullif(typbasetype, 0), t.oid) base
        where attrelid = ?::oid and attnum > 0 and not attisdropped order by attnum""",
            row ->
                new Column(
                    row.text(),
                    SqlText.checked(row.text()),
                    row.text(),
                    SqlText.checked(row.text()),
                    row.flag()),
            layout.oid())
        .forEach(column -> columns.put(column.name(), column));
    SqlText.checked(layout.id());
    return sql.first(
            """
        select nspname, relname,
          exists (
            select from pg_index
            where indrelid = c.oid and indisunique and indimmediate and indisvalid and indpred is null
              and (indkey::int2[])[0:indnkeyatts - 1] <@ array(
                select attnum from pg_attribute where attrelid = c.oid and attname = any(?::text[])))::int,
          case
            when relkind not in ('r', 'p') then 'it is a view or a foreign table'
            when relkind = 'r' and exists (select from pg_inherits where inhparent = c.oid)
              then 'other tables inherit from it, and would not run its triggers'
            when relforcerowsecurity and relrowsecurity and not (rolbypassrls or rolsuper)
              then 'it forces row security on its owner, which would hide rows from the guard'
          end
        from pg_class c join pg_namespace n on n.oid = relnamespace join pg_roles r on r.oid = relowner where c.oid = ?::oid""",
            row ->
                new GuardedTable(
                    layout, row.text(), row.text(), columns, row.flag(), row.textOrNull()),
            layout.idColumns().toArray(String[]::new),
            layout.oid())
        .orElseThrow();
  }

  String sql() {
    return SqlText.name(schema) + "." + SqlText.name(name);
  }

  /** For a message. */
  String title() {
    return schema + "." + name;
  }

  Column column(String wanted) {
    Column column = columns.get(wanted);
    if (column == null) {
      throw Problem.badInput(
          "The table %s has no column '%s'.".formatted(title(), wanted),
          SpellingAdvice.advice(wanted, columns.keySet()));
    }
    return column;
  }

  List<Column> idColumns() {
    return layout.idColumns().stream().map(this::column).toList();
  }

  /**
   * Whether all the letters of its key are citext, so that IDs which differ only in case name one
   * row.
   */
  boolean keyIgnoresCase() {
    List<String> types =
        idColumns().stream()
            .map(Column::baseType)
            .filter(type -> !CASELESS_TYPES.contains(type))
            .toList();
    return !types.isEmpty() && types.stream().allMatch(type -> type.endsWith(".citext"));
  }

  Problem refusal(String why, String nextStep) {
    return Problem.badInput(
        "The table %s cannot be guarded: %s.".formatted(title(), why), nextStep);
  }
}
