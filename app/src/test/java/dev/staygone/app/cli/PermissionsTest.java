package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.app.operations.Installation;
import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PermissionsTest {
  private static final Map<String, ?> WITH_READERS = Map.of("fetch", FakeWiki.fetchWithReaders());

  @RegisterExtension final Home home = new Home();

  private List<String> foundAs(String query, String principal) {
    return home.json(0, "search", query, "--as", principal).findValuesAsText("id");
  }

  @Test
  void aNarrowingReachesSearchAndEverySink() throws SQLException {
    FakeWiki wiki =
        home.syncedWiki(
            5,
            WITH_READERS,
            "sinks: {index: {type: lucene}, mirror: {type: table, url: \"jdbc:sqlite:mirror.db\", table: mirror}}");
    wiki.put("plan", "merger");
    wiki.set("plan", "readers", List.of("group:all", "group:board"));
    home.report(0, "sync");
    assertThat(foundAs("merger", "group:all")).containsExactly("plan");

    wiki.put("plan", "merger");
    wiki.set("plan", "readers", List.of("group:board"));
    home.report(0, "sync");

    assertThat(foundAs("merger", "group:all")).isEmpty();
    assertThat(foundAs("merger", "group:board")).containsExactly("plan");
    try (var connection =
            DriverManager.getConnection("jdbc:sqlite:" + home.folder.resolve("mirror.db"));
        var statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery("select readers from mirror where record_id = 'plan'")) {
      assertThat(row.getString(1)).isEqualTo("[\"group:board\"]");
    }
  }

  @Test
  void aNarrowingIsWithdrawnWithTheDeletionsAheadOfAnyContent() {
    FakeWiki wiki = home.syncedWiki(5, WITH_READERS);
    wiki.put("p0001", "page about topic0001");
    wiki.set("p0001", "readers", List.of("user:ann", "user:bob"));
    home.report(0, "sync");
    assertThat(foundAs("topic0001", "user:bob")).containsExactly("p0001");
    wiki.put("p0001", "page about topic0001");
    wiki.set("p0001", "readers", List.of("user:ann"));
    wiki.put("p0002", "edited");
    Installation installation = home.open();
    Engine engine = installation.engine();
    installation.operations(DeliveryMode.NONE).sources().sync("wiki");
    assertThat(foundAs("topic0001", "user:bob")).isEmpty();

    engine.delivery().urgent();

    assertThat(home.indexed("topic0001")).isEmpty();
    assertThat(home.indexed("edited")).isEmpty();
    installation.inlineOperations().sources().deliver();
    assertThat(foundAs("topic0001", "user:ann")).containsExactly("p0001");
  }

  @Test
  void aRecordThatWeMayNoLongerReadIsWithdrawnAndReturnsWithNoReview() {
    FakeWiki wiki = home.syncedWiki(20, Map.of());
    wiki.unlist("p0007");
    wiki.fault(call -> call.fetches("p0007") ? Reply.of(403, "{}") : null);
    assertThat(home.report(0, "reconcile").get("deleted").asInt()).isOne();
    assertThat(home.indexed("topic0007")).isEmpty();
    assertThat(home.text(0, "show", "wiki", "p0007")).contains("access_lost");

    wiki.relist("p0007");
    wiki.fault(call -> null);

    assertThat(home.report(0, "reconcile").get("held").asInt()).isZero();
    assertThat(home.found("topic0007")).containsExactly("p0007");
  }

  @Test
  void missingAndMalformedReadersAdmitNoOne() {
    FakeWiki wiki = home.syncedWiki(1, WITH_READERS);
    List<Object> values =
        Arrays.asList(
            null, List.of(), "group:all", List.of("group:all", 7), Map.of("group", "all"));
    for (int i = 0; i < values.size(); i++) {
      wiki.put("bad" + i, "secret");
      wiki.set("bad" + i, "readers", values.get(i));
    }
    wiki.put("missing", "secret");
    wiki.put("open", "secret");
    wiki.set("open", "readers", List.of("group:all"));

    home.report(0, "sync");

    assertThat(home.found("secret")).hasSize(7);
    assertThat(foundAs("secret", "group:all")).containsExactly("open");
  }

  @Test
  void aPauseRefusesAWriteAndStillTakesItsReadersAway() {
    home.configure("sources: {catalog: {type: push, stop: {max_backwards: 0}}}");
    home.push(0, "job", "{'id':'a','generation':5,'text':'plan','readers':['ann','bob']}");
    home.push(3, "job", "{'id':'a','generation':3,'text':'older','readers':[]}");
    home.push(3, "job", "{'id':'a','generation':4,'text':'older','readers':[]}");
    assertThat(foundAs("plan", "bob")).containsExactly("a");
    String write = "{'id':'a','generation':6,'text':'revised','readers':['ann','eve']}";

    assertThat(home.push(3, "job", write).get("refused").asInt()).isOne();

    assertThat(foundAs("plan", "bob")).isEmpty();
    assertThat(foundAs("plan", "eve")).isEmpty();
    assertThat(foundAs("plan", "ann")).containsExactly("a");
    home.json(0, "resume", "catalog");
    assertThat(home.push(0, "job", write).get("applied").asInt()).isOne();
    assertThat(foundAs("revised", "eve")).containsExactly("a");
  }

  @Test
  void aNewerWriteThatIsHeldStillTakesItsReadersAway() {
    home.configure("sources: {catalog: {type: push}}");
    home.push(
        0,
        "job",
        "{'id':'a','generation':1,'text':'plan'}",
        "{'id':'p','generation':1,'op':'delete'}");

    assertThat(
            home.push(
                    0,
                    "job",
                    "{'id':'a','generation':2,'text':'plan','parent':'p','readers':['ann']}")
                .get("held")
                .asInt())
        .isOne();

    assertThat(foundAs("plan", "bob")).isEmpty();
    assertThat(foundAs("plan", "ann")).containsExactly("a");
  }
}
