package dev.staygone.sinks.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A PostgreSQL table's object ID, and a name that finds it under any search path. */
record CatalogEntry(long oid, SqlFragment name) {
  static Optional<CatalogEntry> find(Connection connection, SqlFragment table) throws SQLException {
    List<CatalogEntry> found = new ArrayList<>();
    SqlFragment.of(
            "select c.oid, nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace where c.oid = to_regclass(%s)",
            table.text())
        .forEach(
            connection,
            row ->
                found.add(
                    new CatalogEntry(
                        row.getLong(1),
                        SqlFragment.of(
                            "%s.%s",
                            SqlFragment.name(row.getString(2)),
                            SqlFragment.name(row.getString(3))))));
    return found.stream().findFirst();
  }
}
