package dev.staygone.sinks.sql;

import dev.staygone.fixtures.TestPostgres;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import dev.staygone.spi.VectorSpace;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A database that tests read and write with plain JDBC. */
record Db(String url, Path file, TestPostgres server) implements AutoCloseable {
  static Db sqlite(Path folder) {
    return new Db("jdbc:sqlite:my data.db", folder.resolve("my data.db"), null);
  }

  static Db postgres() {
    TestPostgres server = TestPostgres.create();
    return new Db(server.url(), Path.of("unused", "unused"), server);
  }

  /** Takes keys and values in turn. */
  Settings settings(Object... pairs) {
    Map<String, Object> values = new HashMap<>(Map.of("url", url));
    for (int i = 0; i < pairs.length; i += 2) {
      values.put((String) pairs[i], pairs[i + 1]);
    }
    return Settings.of("sinks.store", values, file.getParent());
  }

  static ConnectorContext host(VectorSpace space) {
    return new ConnectorContext(Path.of("unused"), Clock.systemUTC(), space);
  }

  Sink sink(String table, VectorSpace space) {
    SinkType type = space == null ? new TableSinkType() : new PgvectorSinkType();
    return type.open("store", settings("table", table), host(space));
  }

  ForeignStore foreign(Object... pairs) {
    ForeignStoreType type = server == null ? new ForeignTableType() : new ForeignPgvectorType();
    return type.open("store", settings(pairs).checked(type.options()), host(null));
  }

  List<String> scan(Object... pairs) {
    List<String> ids = new ArrayList<>();
    try (ForeignStore store = foreign(pairs)) {
      store.scan(ids::add);
    }
    return ids;
  }

  Connection connect() throws SQLException {
    return server == null ? DriverManager.getConnection("jdbc:sqlite:" + file) : server.connect();
  }

  /** Returns every cell as text, row after row. */
  List<String> sql(String text, Object... values) {
    try (Connection connection = connect();
        PreparedStatement statement = connection.prepareStatement(text)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      List<String> cells = new ArrayList<>();
      if (statement.execute()) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            cells.add(rows.getString(i));
          }
        }
      }
      return cells;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
  }
}
