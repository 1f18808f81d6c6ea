package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Names;
import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Statements within one transaction. Each is prepared once, and values are only ever bound. */
final class Sql implements AutoCloseable {
  /** Stands in a query for a list of values: see {@link #listIn}. */
  static final String LIST = "(?...)";

  private static final int LONGEST_LIST = 512;

  private final Connection connection;
  private final Dialect dialect;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Sql(Connection connection, Dialect dialect) {
    this.connection = connection;
    this.dialect = dialect;
  }

  /** Reads one row. */
  interface Mapper<T> {
    T map(Row row) throws SQLException;
  }

  Dialect dialect() {
    return dialect;
  }

  int update(String sql, @Nullable Object... values) {
    try {
      return bind(sql, values).executeUpdate();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs one statement for each item, in one round trip. */
  <T> void updateEach(String sql, Collection<T> items, Function<T, @Nullable Object[]> values) {
    try {
      PreparedStatement statement = null;
      for (T item : items) {
        statement = bind(sql, values.apply(item));
        statement.addBatch();
      }
      if (statement != null) {
        statement.executeBatch();
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  static @Nullable Object[] values(@Nullable Object... values) {
    return values;
  }

  <T> List<T> list(String sql, Mapper<T> mapper, @Nullable Object... values) {
    try (ResultSet results = bind(sql, values).executeQuery()) {
      List<T> rows = new ArrayList<>();
      while (results.next()) {
        rows.add(mapper.map(new Row(results)));
      }
      return rows;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Runs a query whose last parameter is {@link #LIST}, in as many parts as the list needs. */
  <T> List<T> listIn(String sql, Mapper<T> mapper, Collection<?> list, Object... before) {
    List<?> items = List.copyOf(list);
    List<T> rows = new ArrayList<>();
    for (int from = 0; from < items.size(); from += LONGEST_LIST) {
      List<Object> values = new ArrayList<>(Arrays.asList(before));
      values.addAll(items.subList(from, Math.min(items.size(), from + LONGEST_LIST)));
      String marks = "(?" + ",?".repeat(values.size() - before.length - 1) + ")";
      rows.addAll(list(sql.replace(LIST, marks), mapper, values.toArray()));
    }
    return rows;
  }

  <T> Optional<T> first(String sql, Mapper<T> mapper, @Nullable Object... values) {
    return list(sql, mapper, values).stream().findFirst();
  }

  long number(String sql, @Nullable Object... values) {
    return first(sql, Row::number, values).orElse(0L);
  }

  boolean exists(String from, @Nullable Object... values) {
    return number("select 1 from " + from + " limit 1", values) == 1;
  }

  private PreparedStatement bind(String sql, @Nullable Object[] values) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, stored(values[i]));
    }
    return statement;
  }

  private static @Nullable Object stored(@Nullable Object value) {
    if (value instanceof Hash hash) {
      return hash.bytes();
    }
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (value instanceof Instant time) {
      return time.toEpochMilli();
    }
    return value instanceof Enum<?> constant ? Names.of(constant) : value;
  }

  static Problem failure(Exception e) {
    if (Thread.currentThread().isInterrupted()) {
      return Problem.interrupted();
    }
    Throwable root = e;
    while (root.getCause() instanceof SQLException cause) {
      root = cause;
    }
    String why = String.valueOf(root.getMessage()).lines().findFirst().orElse("");
    return Problem.failed(
        "The ledger could not be read or written: " + why.replaceFirst("\\.$", "") + ".",
        "Check that it can be reached and that its disk has room, then run the command again.",
        e);
  }

  @Override
  public void close() {
    try {
      for (PreparedStatement statement : prepared.values()) {
        statement.close();
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
