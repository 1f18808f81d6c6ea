package dev.staygone.app.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.fixtures.TestPostgres;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GuardDoctorTest {
  @RegisterExtension final Home home = new Home();

  /** The grade and the detail. */
  private String finding(int exit) {
    return home.json(exit, "doctor")
        .get("sources")
        .elements()
        .next()
        .valueStream()
        .filter(one -> one.get("check").asText().startsWith("guard"))
        .map(one -> one.get("grade").asText() + " " + one.get("detail").asText())
        .collect(Collectors.joining("\n"));
  }

  @Test
  void itSaysWhetherAGuardCouldBeInstalledAndCreatesNothing() {
    Shop shop = new Shop(home);
    shop.configure(shop.job, "", "");
    assertThat(finding(0)).startsWith("warning").contains("not its owner");

    shop.configure(shop.owner, ", parent: mother", "");
    assertThat(finding(1)).startsWith("failed").contains("no column 'mother'");

    shop.configure(shop.owner, "", "");
    assertThat(finding(0)).isEqualTo("warning It is not installed, and could be.");
    assertThat(shop.query("select tgname from pg_trigger")).isEmpty();
    assertThat(home.folder.toFile().list()).containsExactly("staygone.yaml");
  }

  @Test
  void itRepeatsTheLastCheckOfAGuardOnAnIndex() {
    TestPostgres index = home.own(TestPostgres.create());
    home.configure(
        "sources: {catalog: {type: push}}",
        "sinks: {ours: {type: table, url: '%s', table: chunks}}".formatted(index.url()));
    home.push(0, "job", "{'id':'a','generation':1,'text':'A'}");
    assertThat(finding(0)).isEmpty();

    home.json(0, "guard", "install", "catalog", "--sink", "ours");
    assertThat(finding(0)).startsWith("ok It was whole at ");

    index.execute("alter table chunks disable trigger user");
    home.json(3, "guard", "status", "catalog", "--sink", "ours");
    assertThat(finding(1)).startsWith("failed").contains("disabled trigger");
  }

  @Test
  void itFindsABrokenGuardAndLeavesItsLogAlone() {
    Shop shop = new Shop(home).guarded("", "");
    shop.as(shop.job, Shop.upsert("('outlet', 'Outlet', null)"));
    assertThat(finding(0)).isEqualTo("ok It is installed and whole.");
    assertThat(home.waiting("hold")).isEmpty();

    shop.as(shop.owner, "alter table categories disable trigger user");
    assertThat(finding(1)).startsWith("failed").contains("disabled trigger");

    shop.as(shop.owner, home.json(0, "guard", "remove", "shop", "--print").get("sql").asText());
    assertThat(finding(1)).isEqualTo("failed It is gone from its table.");
    assertThat(home.paged()).isEmpty();
  }
}
