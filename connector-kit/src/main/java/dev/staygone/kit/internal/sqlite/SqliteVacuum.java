package dev.staygone.kit.internal.sqlite;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Vacuums a SQLite file without changing any rowid, since another program may rely on them. */
public final class SqliteVacuum {
  private static final String PIN = "staygone_keeps_rowids_";

  /** A vacuum renumbers the rows of a table that has neither an index nor an integer key. */
  private static final String RENUMBERED =
      """
      select name, (select name from pragma_table_xinfo(t.name) limit 1) from sqlite_master t
      where type = 'table' and rootpage > 0 and name not glob 'sqlite_*' and name not glob 'staygone_*'
        and not exists (select 1 from pragma_index_list(t.name))
        and not exists (select 1 from pragma_table_xinfo(t.name) where pk > 0)""";

  private SqliteVacuum() {}

  /**
   * Gives each table that would be renumbered a temporary empty index. If the process is killed,
   * the next run drops those indexes. Call this outside any transaction.
   */
  public static void run(Statement statement) throws SQLException {
    try {
      for (List<String> table : rows(statement, RENUMBERED)) {
        statement.execute(
            "create index %s on %s (%s) where 0"
                .formatted(quoted(PIN + table.get(0)), quoted(table.get(0)), quoted(table.get(1))));
      }
      statement.execute("vacuum");
    } finally {
      for (List<String> pin :
          rows(
              statement,
              "select name, tbl_name from sqlite_master where type = 'index' and name glob '"
                  + PIN
                  + "*'")) {
        statement.execute("drop index " + quoted(pin.get(0)));
      }
    }
  }

  private static List<List<String>> rows(Statement statement, String query) throws SQLException {
    List<List<String>> found = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        found.add(List.of(rows.getString(1), rows.getString(2)));
      }
    }
    return found;
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
