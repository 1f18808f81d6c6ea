package dev.staygone.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.fixtures.TestLedger;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Rows in memory, to be loaded as plainly as a database allows. They are in primary key order. */
record BulkLoad(TestLedger store, List<List<@Nullable Object>> rows) {
  private static final int BATCH = 5000;

  enum Method {
    INSERTS,
    COPY;

    static List<Method> of(Setup.Store store) {
      return store == Setup.Store.SQLITE ? List.of(INSERTS) : List.of(values());
    }
  }

  static BulkLoad ofRowsIn(TestLedger store, String table) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (Connection connection = store.connect();
        Statement statement = connection.createStatement();
        ResultSet found = statement.executeQuery("select * from " + table + " order by 1, 2")) {
      int columns = found.getMetaData().getColumnCount();
      while (found.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 1; i <= columns; i++) {
          row.add(found.getObject(i));
        }
        rows.add(row);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return new BulkLoad(store, rows);
  }

  /** Commits each batch, and returns the time that all took. */
  long nanosInto(String table, Method method) {
    try (Connection connection = store.connect()) {
      connection.setAutoCommit(false);
      long start = System.nanoTime();
      for (int from = 0; from < rows.size(); from += BATCH) {
        var batch = rows.subList(from, Math.min(rows.size(), from + BATCH));
        if (method == Method.COPY) {
          copy(connection, table, batch);
        } else {
          insert(connection, table, batch);
        }
        connection.commit();
      }
      return System.nanoTime() - start;
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void insert(
      Connection connection, String table, List<List<@Nullable Object>> batch) throws SQLException {
    String marks = String.join(", ", Collections.nCopies(batch.get(0).size(), "?"));
    try (PreparedStatement statement =
        connection.prepareStatement("insert into " + table + " values (" + marks + ")")) {
      for (List<@Nullable Object> row : batch) {
        for (int i = 0; i < row.size(); i++) {
          statement.setObject(i + 1, row.get(i));
        }
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  /** The workloads' text needs no escapes. */
  private static void copy(Connection connection, String table, List<List<@Nullable Object>> batch)
      throws SQLException, IOException {
    StringBuilder text = new StringBuilder();
    for (List<@Nullable Object> row : batch) {
      row.forEach(cell -> text.append(cell == null ? "\\N" : cell).append('\t'));
      text.setCharAt(text.length() - 1, '\n');
    }
    connection
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyIn(
            "copy " + table + " from stdin",
            new ByteArrayInputStream(text.toString().getBytes(UTF_8)));
  }
}
