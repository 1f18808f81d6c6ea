package dev.staygone.shop;

import dev.staygone.api.SourceWriter;
import dev.staygone.api.Verdict;
import dev.staygone.api.Write;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The shop's own table, to which every change goes through the gate. */
final class Categories {
  private final Connection connection;

  Categories(Connection connection) throws SQLException {
    this.connection = connection;
    connection.setAutoCommit(false);
    execute(
        "create table if not exists category (id text primary key, name text not null, generation bigint not null)");
    connection.commit();
  }

  /** A row, with the generation at which it was read. */
  record Category(String id, String name, long generation) {}

  Verdict save(SourceWriter writer, Category category, boolean recreate) throws SQLException {
    Write write = Write.of(category.id(), category.generation(), category.name());
    try {
      Verdict verdict = writer.write(connection, recreate ? write.recreating() : write);
      if (verdict.accepted()) {
        execute(
            """
            insert into category (id, name, generation) values (?, ?, ?)
            on conflict (id) do update set name = excluded.name, generation = excluded.generation""",
            category.id(),
            category.name(),
            category.generation());
      }
      // Whatever the verdict, since a rejection's log entry and a hold are in this transaction too.
      connection.commit();
      return verdict;
    } catch (SQLException e) {
      connection.rollback();
      throw e;
    }
  }

  Verdict delete(SourceWriter writer, String id, long generation) throws SQLException {
    try {
      Verdict verdict = writer.delete(connection, id, generation);
      if (verdict.accepted()) {
        execute("delete from category where id = ?", id);
      }
      connection.commit();
      return verdict;
    } catch (SQLException e) {
      connection.rollback();
      throw e;
    }
  }

  List<Category> all() throws SQLException {
    List<Category> all = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery("select id, name, generation from category order by id")) {
      while (rows.next()) {
        all.add(new Category(rows.getString(1), rows.getString(2), rows.getLong(3)));
      }
    }
    connection.commit();
    return all;
  }

  private void execute(String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.executeUpdate();
    }
  }
}
