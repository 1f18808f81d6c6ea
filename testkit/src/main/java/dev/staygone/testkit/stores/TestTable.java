package dev.staygone.testkit.stores;

import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.testkit.TestPostgres;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The table {@code posts (id, title, body)} in a fresh database, with a source that reads it. */
public final class TestTable implements SourceFixture {
  private final TestPostgres database = TestPostgres.create();
  private final String user = "staygone_user_" + UUID.randomUUID().toString().replace("-", "");
  private final String password = UUID.randomUUID().toString();
  private final List<Source> opened = new ArrayList<>();
  private final Connection admin;
  private @Nullable Source source;

  /** The sources sign in as a user who owns the table and may replicate, and is no superuser. */
  public TestTable() {
    try {
      admin = database.connect();
      execute(
          """
          create role %1$s login replication password '%2$s';
          grant create on database %3$s to %1$s;
          grant create on schema public to %1$s"""
              .formatted(user, password, admin.getCatalog()));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    asUser("create table posts (id text primary key, title text, body text)");
  }

  public String user() {
    return user;
  }

  public TestPostgres database() {
    return database;
  }

  /** Runs statements as the superuser, in one transaction. */
  public void execute(String sql) {
    column(sql);
  }

  /** Runs statements as the sources' user, who then owns what they create. */
  public void asUser(String sql) {
    execute("set role " + user + "; " + sql + "; reset role");
  }

  /** The first column of what a statement returns, if it returns anything. */
  public List<String> column(String sql, String... values) {
    try (PreparedStatement statement = admin.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setString(i + 1, values[i]);
      }
      List<String> column = new ArrayList<>();
      if (statement.execute()) {
        try (ResultSet rows = statement.getResultSet()) {
          while (rows.next()) {
            column.add(rows.getString(1));
          }
        }
      }
      return column;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The replication slots of this database. */
  public List<String> slots() {
    return column("select slot_name from pg_replication_slots where database = current_database()");
  }

  /** Drops them, as an administrator who is short of disk would. */
  public void dropSlots() {
    String ours = " from pg_replication_slots where database = current_database()";
    execute("select pg_terminate_backend(active_pid, 10000)" + ours + " and active");
    execute("select pg_drop_replication_slot(slot_name)" + ours);
  }

  /** Opens another source, with these settings over the usual ones. It is closed with the table. */
  public Source open(Map<String, ?> settings) {
    Source another = Sources.open("postgres", settings(settings));
    opened.add(another);
    return another;
  }

  /** The source's section of a config, with these settings over the usual ones. */
  public String sourceYaml(Map<String, ?> settings) {
    return Sources.yaml("postgres", settings(settings));
  }

  private Map<String, Object> settings(Map<String, ?> others) {
    Map<String, Object> settings = new LinkedHashMap<>();
    settings.put(
        "url", database.url().replaceFirst("//([^/]*@)?", "//" + user + ":" + password + "@"));
    settings.putAll(Map.of("table", "public.posts", "id", "id", "text", List.of("title", "body")));
    settings.putAll(others);
    return settings;
  }

  @Override
  public Source source() {
    if (source == null) {
      source = open(Map.of());
    }
    return source;
  }

  @Override
  public void put(String id, String text) {
    column(
        "insert into posts (id, body) values (?, ?) on conflict (id) do update set body = excluded.body",
        id,
        text);
  }

  @Override
  public void remove(String id) {
    column("delete from posts where id = ?", id);
  }

  @Override
  public void expireFeed() {
    dropSlots();
  }

  @Override
  public void reachable(boolean reachable) {
    execute("alter role " + user + (reachable ? " login" : " nologin"));
    if (!reachable) {
      disconnect();
    }
  }

  /** Ends the sources' connections, as a restart of the server would. */
  public void disconnect() {
    column("select pg_terminate_backend(pid, 10000) from pg_stat_activity where usename = ?", user);
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.LISTED_VERSIONS, Capability.CHANGE_LIST, Capability.FEED);
  }

  @Override
  public void close() {
    try (database;
        admin) {
      opened.forEach(Source::close);
      reachable(false);
      dropSlots();
      execute("reset role; drop owned by " + user + " cascade; drop role " + user);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
