package dev.staygone.app.guard;

import dev.staygone.app.Home;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.kit.PostgresUrl;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A database with the table {@code categories}, whose owner is no superuser, and two roles that
 * write to it.
 */
final class Shop {
  static final String MARKER = "set local staygone.recreate = on; ";

  final TestPostgres database;
  final String owner;
  final String admin;
  final String job;
  private final Home home;

  /** The columns are those after the ID, the name and the generation. */
  Shop(Home home, String moreColumns, String tableOptions) {
    this.home = home;
    database = home.own(TestPostgres.create());
    owner = database.newRole();
    admin = database.newRole();
    job = database.newRole();
    database.execute("grant create on schema public to " + owner);
    database.execute(
        "do $$ begin execute format('grant create on database %%I to %s', current_database()); end $$"
            .formatted(owner));
    as(
        owner,
        "create table categories (id text primary key, name text, generation bigint%s) %s; grant all on categories to %s, %s"
            .formatted(moreColumns, tableOptions, admin, job));
  }

  Shop(Home home) {
    this(home, "", "");
    as(
        owner,
        "insert into categories values ('garden', 'Garden', 11), ('seasonal', 'Seasonal', 8), ('gifts', 'Gifts', 8), ('toys', 'Toys', 1)");
  }

  /** Writes the config, with more keys for the guard and for the source, each after a comma. */
  void configure(String login, String guardKeys, String sourceKeys) {
    home.configure(
        "sinks: {}",
        "sources:",
        "  shop: {type: postgres, url: \"%s\", table: categories, text: [name], feed_every: off, guard: {generation: generation, recreate_roles: [%s]%s}%s}"
            .formatted(database.urlAs(login), admin, guardKeys, sourceKeys));
  }

  Shop guarded(String guardKeys, String sourceKeys) {
    configure(owner, guardKeys, sourceKeys);
    home.json(0, "guard", "install", "shop");
    home.json(0, "sync");
    return this;
  }

  static String upsert(String rows) {
    return "insert into categories values "
        + rows
        + " on conflict (id) do update set name = excluded.name, generation = excluded.generation";
  }

  Connection connect(String role) throws SQLException {
    return PostgresUrl.parse(database.urlAs(role)).dataSource().getConnection();
  }

  /** Runs statements in one transaction, and returns the server's notices. */
  List<String> as(String role, String sql) {
    try (Connection connection = connect(role);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(sql);
      List<String> notices = new ArrayList<>();
      for (SQLWarning notice = statement.getWarnings();
          notice != null;
          notice = notice.getNextWarning()) {
        notices.add(notice.getMessage());
      }
      connection.commit();
      return notices;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** The first column of a superuser's query. */
  List<String> query(String sql) {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> found = new ArrayList<>();
      while (rows.next()) {
        found.add(rows.getString(1));
      }
      return found;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Each row, as in "garden 11". */
  List<String> rows() {
    return query("select concat_ws(' ', id, generation) from categories order by id");
  }
}
