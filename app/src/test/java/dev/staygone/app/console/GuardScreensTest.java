package dev.staygone.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.app.QuietLog;
import dev.staygone.app.api.ApiServer;
import dev.staygone.app.operations.AppOperations;
import dev.staygone.fixtures.TestPostgres;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How a table's guard and its held rows are shown. */
class GuardScreensTest {
  @RegisterExtension final Home home = new Home();
  private TestPostgres shop;
  private Visitor visitor;

  @BeforeEach
  void holdARow() {
    shop = home.own(TestPostgres.create());
    shop.execute(
        "create table categories (id text primary key, name text, generation bigint); insert into categories values ('garden', 'Garden', 11)");
    home.configure(
        "sinks: {}",
        "sources: {shop: {type: postgres, url: '%s', table: categories, text: name, feed_every: off, guard: {generation: generation}}}"
            .formatted(shop.url()),
        "tokens: {oncall: {secret: " + Site.OPERATOR + ", role: operator}}");
    home.json(0, "guard", "install", "shop");
    shop.execute("update categories set name = 'Yard'");
    home.json(0, "sync");
    AppOperations operations = home.open().inlineOperations();
    visitor =
        new Visitor(
            "http://127.0.0.1:"
                + home.own(new ApiServer(operations, new QuietLog())).start("127.0.0.1", 0));
    visitor.signIn(Site.OPERATOR, "/");
  }

  @Test
  void aHeldRowStandsBesideTheTablesRow() {
    String key = home.waiting("hold").get(0);

    assertThat(visitor.get("/review/" + key).body())
        .contains("<th>In the table</th>", "<td>Yard</td>", "<td>Garden</td>")
        .doesNotContain("ledger", "readers");
    assertThat(home.text(0, "review", "show", key))
        .containsPattern("incoming +table")
        .containsPattern("\\* \\.name +Yard +Garden")
        .doesNotContain("ledger", "readers");
  }

  @Test
  void theOverviewShowsAGuardAndItsFault() {
    assertThat(visitor.get("/").body())
        .contains("Guard on its table", "enforcing")
        .doesNotContain("broken");

    shop.execute("alter table categories disable trigger user");
    home.json(0, "sync");

    assertThat(visitor.get("/").body())
        .contains("guard broken", "has a disabled trigger", "staygone guard install shop")
        .doesNotContain("enforcing");
  }
}
