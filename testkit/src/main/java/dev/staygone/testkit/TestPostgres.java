package dev.staygone.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.staygone.spi.PostgresUrl;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A fresh database on the server that {@code STAYGONE_TEST_POSTGRES} names, dropped on closing.
 * {@code .ci/postgres} starts such a server and prints its URL.
 */
public final class TestPostgres implements AutoCloseable {
  private static final String VARIABLE = "STAYGONE_TEST_POSTGRES";

  private final String server;
  private final List<String> roles = new ArrayList<>();
  private final String name = "staygone_test_" + UUID.randomUUID().toString().replace("-", "");

  private TestPostgres(String server) {
    this.server = server;
  }

  /** Skips the calling test where there is no server, or fails it when {@code CI} is true. */
  public static TestPostgres create() {
    return create("");
  }

  /** The same, with options for {@code create database}. */
  public static TestPostgres create(String options) {
    String server = requireNonNullElse(System.getenv(VARIABLE), "");
    if (server.isEmpty()) {
      String why = VARIABLE + " is not set. Start a server with .ci/postgres.";
      return "true".equals(System.getenv("CI")) ? fail(why) : abort(why);
    }
    TestPostgres database = new TestPostgres(server);
    run(server, "create database " + database.name + " " + options);
    return database;
  }

  /** As a config would give it. */
  public String url() {
    return server.replaceFirst("(//[^/]*/)[^?]*", "$1" + name);
  }

  public Connection connect() throws SQLException {
    return PostgresUrl.parse(url()).dataSource().getConnection();
  }

  public void execute(String sql) {
    run(url(), sql);
  }

  /** A role that can log in, and has no rights. It is dropped on closing. */
  public String newRole() {
    String role = name + "_" + roles.size();
    run(server, "create role %s login password '%1$s'".formatted(role));
    roles.add(role);
    return role;
  }

  public String urlAs(String role) {
    return url().replaceFirst("//[^/]*@", "//" + role + ":" + role + "@");
  }

  /**
   * The database's files whose bytes hold these, each by its table's or index's name where it still
   * has one.
   */
  public List<String> filesHolding(byte[] bytes) {
    execute("checkpoint");
    try (Connection connection = connect();
        PreparedStatement search =
            connection.prepareStatement(
"""
select coalesce(pg_filenode_relation(0, substring(file from '^[0-9]+')::oid)::text, file)
from pg_database d, pg_ls_dir('base/' || d.oid) file
where datname = current_database() and position(? in pg_read_binary_file('base/' || d.oid || '/' || file, true)) > 0""")) {
      search.setBytes(1, bytes);
      List<String> files = new ArrayList<>();
      try (ResultSet rows = search.executeQuery()) {
        while (rows.next()) {
          files.add(rows.getString(1));
        }
      }
      return files;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public List<String> filesHolding(String text) {
    return filesHolding(text.getBytes(UTF_8));
  }

  private static void run(String url, String sql) {
    try (Connection connection = PostgresUrl.parse(url).dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    run(server, "drop database " + name + " with (force)");
    roles.forEach(role -> run(server, "drop role " + role));
  }
}
