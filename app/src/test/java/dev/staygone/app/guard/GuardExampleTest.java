package dev.staygone.app.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.fixtures.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the files of examples/guard, and holds its README to what they give. */
class GuardExampleTest {
  private static final Path EXAMPLE = Path.of("../examples/guard");

  @RegisterExtension final Home home = new Home();
  private TestPostgres database;

  @BeforeEach
  void openTheShop() throws IOException, SQLException {
    database = home.own(TestPostgres.create());
    home.environment.put("SHOP_URL", database.url());
    home.write("staygone.yaml", read("staygone.yaml"));
    run("1-shop.sql");
  }

  @Test
  void seasonalStaysDeletedAndTheRestOfTheBatchIsWritten() throws IOException, SQLException {
    String installed = home.text(0, "guard", "install", "shop");
    run("2-delete.sql");
    SQLWarning notice = run("3-nightly-job.sql");

    assertThat(names()).containsExactly("Garden and patio");
    assertThat(read("README.md")).contains(installed, "NOTICE:  " + notice.getMessage() + "\n");
    home.text(0, "sync");
    assertThat(home.json(0, "rejections", "shop").findValuesAsText("id"))
        .containsExactly("seasonal");
  }

  @Test
  void withoutTheGuardItComesBack() throws IOException, SQLException {
    run("2-delete.sql");
    run("3-nightly-job.sql");

    assertThat(names()).containsExactly("Garden and patio", "Seasonal");
  }

  private static String read(String file) throws IOException {
    return Files.readString(EXAMPLE.resolve(file));
  }

  /** Returns the server's first notice, if there is one. */
  private SQLWarning run(String file) throws IOException, SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(read(file));
      return statement.getWarnings();
    }
  }

  private List<String> names() throws SQLException {
    List<String> names = new ArrayList<>();
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("select name from categories order by id")) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    return names;
  }
}
