package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.Home;
import dev.staygone.fixtures.stores.TestTable;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What has gone wrong for others who followed a table. */
class PostgresCasesTest {
  @RegisterExtension final Home home = new Home();
  private TestTable table;

  @BeforeEach
  void createTable() {
    table = home.own(new TestTable());
  }

  private void load(Map<String, ?> settings) {
    home.configure("sources: {posts: " + table.sourceYaml(settings) + "}");
    sync();
  }

  private JsonNode sync() {
    return home.report(0, "sync");
  }

  private void syncByTheFeedAlone() {
    assertThat(sync().hasNonNull("reconcile")).as("a pass").isFalse();
  }

  private void insertOldRows(int count) {
    table.execute(
        "insert into posts (id, body) select n, 'old' from generate_series(1, " + count + ") n");
  }

  @Test
  void truncateLeavesOnlyTheRowInsertedWithIt() {
    insertOldRows(3);
    load(Map.of());

    table.execute("truncate posts; insert into posts (id, body) values (2, 'new')");
    sync();

    assertThat(home.live("posts")).containsExactly("2");
    assertThat(home.found("new")).containsExactly("2");
    assertThat(home.indexed("old")).isEmpty();
  }

  @Test
  void truncateOverTheCapWaitsForApproval() {
    insertOldRows(30);
    load(Map.of());

    table.execute("truncate posts; insert into posts (id, body) values (2, 'new')");
    assertThat(home.report(3, "sync").get("status").asText()).isEqualTo("halted");
    assertThat(home.live("posts")).hasSize(30);
    home.json(0, "review", "approve", home.waiting("halt").get(0));

    assertThat(home.live("posts")).containsExactly("2");
    assertThat(home.found("new")).containsExactly("2");
    assertThat(home.indexed("old")).isEmpty();
  }

  @Test
  void aChangedCompositeKeyLeavesOnlyTheNewId() {
    table.asUser(
        "create table lines (invoice int, line int, body text, primary key (invoice, line)); insert into lines values (7, 1, 'lamp')");
    load(Map.of("table", "lines", "id", List.of("invoice", "line"), "text", "body"));

    table.execute("update lines set line = 2");
    syncByTheFeedAlone();

    assertThat(home.live("posts")).containsExactly("7,2");
    assertThat(home.found("lamp")).containsExactly("7,2");
    assertThat(home.indexed("lamp")).hasSize(1);
  }

  @Test
  void aLargeValueThatTheStreamOmitsIsKeptAndANullIsCleared() {
    table.execute(
        "alter table posts alter body set storage external; insert into posts values (1, 'draft', repeat('filler ', 1000) || 'lighthouse')");
    load(Map.of());

    table.execute("update posts set title = 'final'");
    syncByTheFeedAlone();
    assertThat(home.found("final")).containsExactly("1");
    assertThat(home.found("lighthouse")).containsExactly("1");
    assertThat(home.indexed("draft")).isEmpty();

    table.execute("update posts set body = null");
    syncByTheFeedAlone();
    assertThat(home.found("final")).containsExactly("1");
    assertThat(home.indexed("lighthouse filler")).isEmpty();
  }

  @Test
  void aSlotThatWasReplacedWhileStoppedIsNoticed() {
    insertOldRows(3);
    load(Map.of());
    String slot = table.slots().get(0);

    table.dropSlots();
    table.remove("2");
    table.put("4", "old");
    table.column("select pg_create_logical_replication_slot(?, 'pgoutput')", slot);
    sync();

    assertThat(home.found("old")).containsExactlyInAnyOrder("1", "3", "4");
    assertThat(home.indexed("old")).hasSize(3);
  }

  @Test
  void withoutReplicationRightsEditsArePolledAndDeletionsReconciled() {
    table.execute("alter role " + table.user() + " noreplication");
    insertOldRows(3);
    load(Map.of());

    table.put("1", "new");
    table.remove("2");
    sync();
    assertThat(home.found("new")).containsExactly("1");
    assertThat(home.report(0, "reconcile").get("deleted").asInt()).isOne();

    assertThat(home.found("old")).containsExactly("3");
    assertThat(table.slots()).isEmpty();
  }

  @Test
  void narrowedReadersAndRowSecurityTakeEffectThroughTheFeed() {
    table.execute(
        """
        alter table posts add acl text[] default '{ann, bob}', add hidden boolean default false,
          enable row level security, force row level security;
        create policy shown on posts using (not hidden)""");
    insertOldRows(3);
    load(Map.of("readers", "acl", "recreate", "review"));

    table.execute(
        "update posts set acl = '{ann}' where id = '1'; update posts set hidden = true where id = '2'");
    syncByTheFeedAlone();
    assertThat(home.json(0, "search", "old", "--as", "bob").findValuesAsText("id"))
        .containsExactly("3");

    table.execute("update posts set hidden = false");
    syncByTheFeedAlone();
    assertThat(home.json(0, "search", "old", "--as", "ann").findValuesAsText("id")).hasSize(3);
  }
}
