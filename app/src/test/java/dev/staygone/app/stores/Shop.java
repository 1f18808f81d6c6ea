package dev.staygone.app.stores;

import dev.staygone.app.Home;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A pushed source and its SQLite tables, which are read and written behind the engine's back. */
final class Shop {
  private final Home home;

  Shop(Home home) {
    this.home = home;
  }

  static String table(String sink, String file) {
    return sink + ": {type: table, url: 'jdbc:sqlite:" + file + "', table: mirror}";
  }

  void configure(String... sinks) {
    home.configure("sources: {catalog: {type: push}}", "sinks: {" + String.join(", ", sinks) + "}");
  }

  void put(String id, int generation, String text) {
    home.push(
        0,
        "job",
        "{'id':'%s','generation':%d,'text':'%s','readers':['staff']}"
            .formatted(id, generation, text));
  }

  void delete(int exit, String id, int generation) {
    home.push(exit, "job", "{'id':'%s','generation':%d,'op':'delete'}".formatted(id, generation));
  }

  List<String> sql(String file, String... statements) {
    try {
      return run(
          DriverManager.getConnection("jdbc:sqlite:" + home.folder.resolve(file)), statements);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns the first column of what the last statement gives, and closes the connection. */
  static List<String> run(Connection connection, String... statements) throws SQLException {
    List<String> values = new ArrayList<>();
    try (connection;
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        values.clear();
        if (statement.execute(sql)) {
          for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
            values.add(rows.getString(1));
          }
        }
      }
    }
    return values;
  }

  List<String> texts(String file) {
    return sql(file, "select text from mirror order by text");
  }

  String window(int exit) {
    return home.json(exit, "status").at("/sources/catalog/window").asText();
  }
}
