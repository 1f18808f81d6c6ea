package dev.staygone.sinks.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A piece of SQL with the values that it binds. Only {@link #name} puts a user's words in the text.
 */
record SqlFragment(String text, List<Object> values) {
  private static final int PAGE_ROWS = 2000;
  private static final int WIDE_PAGE_ROWS = 250;
  private static final Pattern NAME_OR_PARAMETER = Pattern.compile("\"[^\"]*\"|\\?");

  interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  /** Each {@code %s} takes the next part: a piece of SQL as it is, and anything else as a value. */
  static SqlFragment of(String template, Object... parts) {
    String[] between = template.split("%s", -1);
    if (between.length != parts.length + 1) {
      throw new IllegalArgumentException(parts.length + " parts for " + template);
    }
    StringBuilder text = new StringBuilder(between[0]);
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < parts.length; i++) {
      SqlFragment part =
          parts[i] instanceof SqlFragment sql ? sql : new SqlFragment("?", List.of(parts[i]));
      text.append(part.text).append(between[i + 1]);
      values.addAll(part.values);
    }
    return new SqlFragment(text.toString(), values);
  }

  static SqlFragment name(String name) {
    return new SqlFragment('"' + name.replace("\"", "\"\"") + '"', List.of());
  }

  static SqlFragment join(String separator, List<SqlFragment> parts) {
    return of(String.join(separator, Collections.nCopies(parts.size(), "%s")), parts.toArray());
  }

  /**
   * With its values, which must be texts or arrays of them, written out for PostgreSQL. A
   * function's body can bind none.
   */
  String inlined() {
    Iterator<Object> rest = values.iterator();
    return NAME_OR_PARAMETER
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group().equals("?") ? literal(rest.next()) : found.group()));
  }

  private static String literal(Object value) {
    return value instanceof String[] texts
        ? Stream.of(texts)
            .map(SqlFragment::literal)
            .collect(Collectors.joining(", ", "array[", "]"))
        : "E'" + ((String) value).replace("\\", "\\\\").replace("'", "''") + "'";
  }

  PreparedStatement prepare(Connection connection) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(text);
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
    return statement;
  }

  void run(Connection connection) throws SQLException {
    try (PreparedStatement statement = prepare(connection)) {
      statement.execute();
    }
  }

  /** Holds one page of rows at a time. */
  void forEach(Connection connection, RowReader reader) throws SQLException {
    forEach(connection, PAGE_ROWS, reader);
  }

  /** The same for rows that hold content. */
  void forEachWide(Connection connection, RowReader reader) throws SQLException {
    forEach(connection, WIDE_PAGE_ROWS, reader);
  }

  private void forEach(Connection connection, int pageRows, RowReader reader) throws SQLException {
    try (PreparedStatement statement = prepare(connection)) {
      statement.setFetchSize(pageRows);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          reader.read(rows);
        }
      }
    }
  }

  /** The first column of the first row. */
  Optional<String> first(Connection connection) throws SQLException {
    try (PreparedStatement statement = prepare(connection);
        ResultSet rows = statement.executeQuery()) {
      return rows.next() ? Optional.ofNullable(rows.getString(1)) : Optional.empty();
    }
  }
}
