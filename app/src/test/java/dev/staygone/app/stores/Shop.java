package dev.staygone.app.stores;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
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

  /** Erases one record, and returns the answer's line for a copy. */
  JsonNode erase(int exit, String id, String copy) {
    return reading(home.json(exit, "erase", "catalog", id), copy);
  }

  /** The same from the record's first receipt, as it stands. */
  JsonNode receipt(String id, String copy) {
    return reading(Home.parse(home.run("receipt", "find", "catalog", id, "--json").out()), copy);
  }

  private static JsonNode reading(JsonNode answer, String copy) {
    return answer
        .findValue("copies")
        .valueStream()
        .filter(one -> one.path("copy").asText().equals(copy))
        .findFirst()
        .orElseThrow(() -> new AssertionError(answer));
  }

  /** As in "clean bytes". */
  static String verdict(JsonNode reading) {
    return reading.get("state").asText() + " " + reading.get("checked").asText();
  }

  boolean fileHolds(String file, String text) throws IOException {
    return new String(Files.readAllBytes(home.folder.resolve(file)), StandardCharsets.ISO_8859_1)
        .contains(text);
  }

  List<String> texts(String file) {
    return sql(file, "select text from mirror order by text");
  }

  String window(int exit) {
    return home.json(exit, "status").at("/sources/catalog/window").asText();
  }
}
