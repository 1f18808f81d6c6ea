package dev.staygone.sinks.sql;

import dev.staygone.sinks.sql.TableShape.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.sqlite.SQLiteErrorCode;

/** Someone else's tables in a SQLite file. */
record ForeignSqlite(SqliteFile file) implements ForeignDialect {
  /**
   * Without its extension, a virtual table's shadow tables are known only by their names. A
   * full-text index over another table's content is no store of its own.
   */
  private static final String TABLES =
      """
      select name from pragma_table_list l where schema = 'main' and name not glob 'sqlite_*'
        and (type = 'table' and not exists (select 1 from sqlite_master v where v.type = 'table' and v.rootpage = 0
            and (l.name in (v.name || '_chunks', v.name || '_rowids', v.name || '_info', v.name || '_auxiliary', v.name || '_index')
              or instr(l.name, v.name || '_vector_chunks') = 1 or instr(l.name, v.name || '_metadata') = 1))
          or type = 'virtual' and exists (select 1 from sqlite_master v where v.name = l.name
            and replace(lower(sql), ' ', '') not glob '*[(,]content=*'))
      order by 1""";

  private static final String FIELDS =
      """
      select name, lower(type), pk > 0, hidden > 1, coalesce(lower(dflt_value) glob '*current_*'
        or lower(dflt_value) glob '*''now''*' or lower(dflt_value) glob '*random*(*' or lower(dflt_value) glob '*unixepoch(*', 0)
      from pragma_table_xinfo(%s) where hidden <> 1""";

  private static final String CASCADES =
      """
      select 1 from sqlite_master m, pragma_foreign_key_list(m.name) f
      where m.type = 'table' and m.rootpage > 0 and f."table" = %s collate nocase and f.on_delete in ('CASCADE', 'SET NULL', 'SET DEFAULT')""";

  @Override
  public List<Listed> tables(Connection connection) throws SQLException {
    List<Listed> tables = new ArrayList<>();
    if (!isChromas(connection)) {
      SqlFragment.of(TABLES)
          .forEach(connection, row -> tables.add(new Listed(file, null, row.getString(1), false)));
    }
    return tables;
  }

  boolean isChromas(Connection connection) throws SQLException {
    return !file.columns(connection, "embedding_metadata").isEmpty()
        && !file.columns(connection, "embeddings_queue").isEmpty();
  }

  /** A module, function or collation that we lack. */
  @Override
  public boolean concernsOneTable(SQLException failure) {
    return failure.getErrorCode() == SQLiteErrorCode.SQLITE_ERROR.code;
  }

  @Override
  public TableShape shape(Connection connection, String table) throws SQLException {
    List<Field> fields = new ArrayList<>();
    SqlFragment.of(FIELDS, table)
        .forEach(
            connection,
            row ->
                fields.add(
                    new Field(
                        row.getString(1),
                        row.getString(2),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        row.getBoolean(5))));
    String kind =
        SqlFragment.of(
                "select iif(wr, 'without rowid', type) from pragma_table_list where name = %s collate nocase",
                table)
            .first(connection)
            .orElse("view");
    List<Field> primary = fields.stream().filter(Field::primary).toList();
    Optional<Field> number = Optional.empty();
    if (kind.equals("table") || kind.equals("virtual")) {
      // Only a primary key that stands for the rowid needs no index.
      boolean standsForRowid =
          primary.size() == 1
              && SqlFragment.of("select 1 from pragma_index_list(%s) where origin = 'pk'", table)
                  .first(connection)
                  .isEmpty();
      number = standsForRowid ? Optional.of(primary.get(0)) : rowid(fields);
    }
    return new TableShape(
        fields,
        number.map(List::of).orElse(primary),
        number.orElse(null),
        kind.equals("virtual"),
        SqlFragment.of(CASCADES, table).first(connection).isPresent());
  }

  private static Optional<Field> rowid(List<Field> fields) {
    return Stream.of("rowid", "_rowid_", "oid")
        .filter(name -> fields.stream().noneMatch(field -> field.name().equalsIgnoreCase(name)))
        .findFirst()
        .map(name -> Field.hidden(name, "integer"));
  }

  /** Any cell may have any type, so a letter says which. A text need not be valid UTF-8. */
  @Override
  public SqlFragment encode(SqlFragment value) {
    return SqlFragment.of(
        "case typeof(%s) when 'null' then null when 'integer' then 'i' || %s when 'real' then 'r' || quote(%s) else substr(typeof(%s), 1, 1) || hex(%s) end",
        value, value, value, value, value);
  }

  @Override
  public SqlFragment decode(Field field, String cell) {
    return SqlFragment.of(
        switch (cell.charAt(0)) {
          case 'i' -> "cast(%s as integer)";
          case 'r' -> "cast(%s as real)";
          case 't' -> "cast(unhex(%s) as text)";
          default -> "unhex(%s)";
        },
        cell.substring(1));
  }

  @Override
  public SqlFragment jsonArray(SqlFragment texts) {
    return SqlFragment.of("json_array(%s)", texts);
  }

  @Override
  public SqlFragment exact(SqlFragment text) {
    return SqlFragment.of("(%s) collate binary", text);
  }

  @Override
  public SqlFragment insert(
      SqlFragment table, TableShape shape, SqlFragment columns, SqlFragment values) {
    return SqlFragment.of(
        "insert into %s (%s) values (%s)" + (shape.virtual() ? "" : " on conflict do nothing"),
        table,
        columns,
        values);
  }

  /**
   * A virtual table cannot return what it deletes. The transaction keeps other writers out in
   * between.
   */
  @Override
  public void delete(
      Connection connection, SqlFragment from, SqlFragment columns, SqlFragment.RowReader deleted)
      throws SQLException {
    SqlFragment.of("select %s %s", columns, from).forEach(connection, deleted);
    SqlFragment.of("delete %s", from).run(connection);
  }
}
