package dev.staygone.storage.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Inserts many rows with few statements. Running a statement and binding a value each cost more
 * than storing a narrow row, so a column that is the same in every row is bound only once.
 */
public final class BulkInsert {
  /** SQLite has no arrays, so it gets statements of this many rows. */
  private static final int GROUP = 50;

  private final SqlWriter sql;
  private final String into;
  private final String onConflict;
  private final List<@Nullable Object[]> rows;
  private final boolean[] varies;

  private BulkInsert(SqlWriter sql, String into, String onConflict, List<@Nullable Object[]> rows) {
    this.sql = sql;
    this.into = into;
    this.onConflict = " " + onConflict;
    this.rows = rows;
    this.varies = new boolean[rows.get(0).length];
    @Nullable Object[] first = rows.get(0);
    for (@Nullable Object[] row : rows) {
      for (int column = 0; column < varies.length; column++) {
        varies[column] = varies[column] || !Objects.deepEquals(row[column], first[column]);
      }
    }
  }

  /**
   * Inserts a row for each item. No two may have the same primary key.
   *
   * @param into the table and its columns
   */
  public static <T> void run(
      SqlWriter sql,
      String into,
      String onConflict,
      Collection<T> items,
      Function<T, @Nullable Object[]> values) {
    // "or rollback" ends the whole transaction on a failure. Otherwise SQLite would copy each page
    // that a statement touches, to be able to undo that statement alone.
    insert(
        sql,
        (sql.dialect() == Dialect.SQLITE ? "insert or fail into " : "insert into ") + into,
        onConflict,
        items,
        values);
  }

  /** The same, where the conflict clause sets every column. SQLite has a faster way to say that. */
  public static <T> void overwrite(
      SqlWriter sql,
      String into,
      String onConflict,
      Collection<T> items,
      Function<T, @Nullable Object[]> values) {
    if (sql.dialect() == Dialect.SQLITE) {
      insert(sql, "insert or replace into " + into, "", items, values);
    } else {
      run(sql, into, onConflict, items, values);
    }
  }

  private static <T> void insert(
      SqlWriter sql,
      String into,
      String onConflict,
      Collection<T> items,
      Function<T, @Nullable Object[]> values) {
    List<@Nullable Object[]> rows = new ArrayList<>(items.size());
    items.forEach(item -> rows.add(values.apply(item)));
    if (rows.isEmpty()) {
      return;
    }
    BulkInsert insert = new BulkInsert(sql, into, onConflict, rows);
    if (rows.size() < GROUP) {
      insert.singly(rows);
    } else if (sql.dialect() == Dialect.POSTGRESQL) {
      insert.asArrays();
    } else {
      insert.inGroups();
    }
  }

  private void singly(List<@Nullable Object[]> some) {
    sql.updateEach(
        into + " values (?" + ", ?".repeat(varies.length - 1) + ")" + onConflict, some, row -> row);
  }

  /** The first row of a group binds every column, and the others refer to its constant ones. */
  private void inGroups() {
    StringJoiner tuples = new StringJoiner(", ", " values ", "");
    int parameters = 0;
    for (int row = 0; row < GROUP; row++) {
      StringJoiner tuple = new StringJoiner(",", "(", ")");
      for (int column = 0; column < varies.length; column++) {
        boolean own = row == 0 || varies[column];
        tuple.add(own ? "?" : "?" + (column + 1));
        parameters += own ? 1 : 0;
      }
      tuples.add(tuple.toString());
    }
    int groups = rows.size() / GROUP;
    int size = parameters;
    sql.updateEach(
        into + tuples + onConflict,
        IntStream.range(0, groups).boxed().toList(),
        group -> valuesOf(group, size));
    singly(rows.subList(groups * GROUP, rows.size()));
  }

  private @Nullable Object[] valuesOf(int group, int size) {
    @Nullable Object[] values = new @Nullable Object[size];
    int at = 0;
    for (int row = 0; row < GROUP; row++) {
      for (int column = 0; column < varies.length; column++) {
        if (row == 0 || varies[column]) {
          values[at++] = rows.get(group * GROUP + row)[column];
        }
      }
    }
    return values;
  }

  private void asArrays() {
    StringJoiner select = new StringJoiner(", ", " select ", "");
    @Nullable Object[] values = rows.get(0).clone();
    for (int column = 0; column < varies.length; column++) {
      select.add(varies[column] ? "unnest(?)" : "?");
      if (varies[column]) {
        int wanted = column;
        values[column] = SqlWriter.array(rows, row -> row[wanted]);
      }
    }
    sql.update(into + select + onConflict, values);
  }
}
