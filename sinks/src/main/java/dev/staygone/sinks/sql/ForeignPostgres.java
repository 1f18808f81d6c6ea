package dev.staygone.sinks.sql;

import dev.staygone.sinks.sql.TableShape.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Someone else's tables in PostgreSQL. */
record ForeignPostgres(PostgresServer server) implements ForeignDialect {
  private static final String TABLES =
      """
      select nspname, relname, pg_table_is_visible(c.oid), row_security_active(c.oid)
      from pg_class c join pg_namespace n on n.oid = relnamespace
      where relkind in ('r', 'p') and not relispartition and nspname !~ '^(pg_|information_schema$|_timescaledb)'
        and has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
        and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
      order by 3 desc, 1, 2""";

  private static final String FIELDS =
      """
      select attname, format_type(atttypid, -1),
        exists (select from pg_constraint where conrelid = attrelid and contype = 'p' and attnum = any(conkey)),
        attgenerated <> '',
        attidentity <> '' or coalesce(pg_get_expr(adbin, adrelid) ~* 'nextval\\(|now\\(|current_(date|time)|_timestamp\\(|uuid\\w*\\(', false)
      from pg_attribute left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
      where attrelid = to_regclass(%s) and attnum > 0 and not attisdropped order by attnum""";

  /** A primary key is not unique across the tables that inherit from its own. */
  private static final String KIND =
      """
      select case when relkind not in ('r', 'p') then 'view'
        when relkind = 'r' and exists (select from pg_inherits where inhparent = c.oid) then 'parent' else 'table' end
      from pg_class c where oid = to_regclass(%s)""";

  /** A row's place is used again once it is free, but not by a row of the same transaction. */
  private static final List<Field> PLACE =
      List.of(
          Field.hidden("tableoid", "oid"),
          Field.hidden("ctid", "tid"),
          Field.hidden("xmin", "xid"));

  @Override
  public List<Listed> tables(Connection connection) throws SQLException {
    List<Listed> tables = new ArrayList<>();
    SqlFragment.of(TABLES)
        .forEach(
            connection,
            row ->
                tables.add(
                    new Listed(
                        server.inSchema(row.getString(1)),
                        row.getBoolean(3) ? null : row.getString(1),
                        row.getString(2),
                        row.getBoolean(4))));
    return tables;
  }

  /** A missing right or table, or a row security policy that needs a setting. */
  @Override
  public boolean concernsOneTable(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("(42|22|P0)...");
  }

  @Override
  public TableShape shape(Connection connection, String table) throws SQLException {
    String name = server.table(table).text();
    List<Field> fields = new ArrayList<>();
    SqlFragment.of(FIELDS, name)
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
    List<Field> primary = fields.stream().filter(Field::primary).toList();
    List<Field> rowKey =
        switch (SqlFragment.of(KIND, name).first(connection).orElse("view")) {
          case "table" -> primary.isEmpty() ? PLACE : primary;
          case "parent" -> PLACE;
          default -> List.of();
        };
    boolean cascades =
        SqlFragment.of(
                "select 1 from pg_constraint where confrelid = to_regclass(%s) and confdeltype in ('c', 'n', 'd')",
                name)
            .first(connection)
            .isPresent();
    return new TableShape(fields, rowKey, null, false, cascades);
  }

  @Override
  public SqlFragment encode(SqlFragment value) {
    return SqlFragment.of("cast(%s as text)", value);
  }

  /** The server itself has quoted the type's name. */
  @Override
  public SqlFragment decode(Field field, String cell) {
    return SqlFragment.of("cast(%s as %s)", cell, new SqlFragment(field.type(), List.of()));
  }

  @Override
  public SqlFragment jsonArray(SqlFragment texts) {
    return SqlFragment.of("cast(json_build_array(%s) as text)", texts);
  }

  @Override
  public SqlFragment exact(SqlFragment text) {
    return SqlFragment.of("(%s) collate \"C\"", text);
  }

  @Override
  public SqlFragment insert(
      SqlFragment table, TableShape shape, SqlFragment columns, SqlFragment values) {
    return SqlFragment.of(
        "insert into %s (%s) overriding system value values (%s) on conflict do nothing",
        table, columns, values);
  }

  @Override
  public void delete(
      Connection connection, SqlFragment from, SqlFragment columns, SqlFragment.RowReader deleted)
      throws SQLException {
    SqlFragment.of("delete %s returning %s", from, columns).forEach(connection, deleted);
  }
}
