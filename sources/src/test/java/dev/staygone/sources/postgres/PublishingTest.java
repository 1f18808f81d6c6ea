package dev.staygone.sources.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.fixtures.stores.TestTable;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Feed;
import dev.staygone.spi.Source;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublishingTest {
  @AutoClose final TestTable table = new TestTable();

  private List<String> leftOnTheServer() {
    return Stream.concat(
            table.slots().stream(), table.column("select pubname from pg_publication").stream())
        .toList();
  }

  private static List<String> warnings(Source source) {
    return source.diagnose().stream()
        .filter(it -> it.grade() != DoctorFinding.Grade.OK)
        .map(DoctorFinding::check)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "create table t (id int)",
        "create table t (id int unique not null)",
        "create table t (id int primary key deferrable)",
        "create table t (id int primary key); alter table t replica identity nothing",
        "create table t (id int not null); create unique index i on t (id); alter table t replica identity using index i; drop index i",
        "create table t (id int, g int generated always as (id + 1) stored); alter table t replica identity full",
        "create table t (id int primary key); create table child () inherits (t)",
        "create table t (id int) partition by list (id); create table p partition of t default; alter table p replica identity full",
        "create table t (id int, other serial, primary key (other) include (id))"
      })
  void aTableWithNoFitIdentityIsNeverPublished(String definition) {
    table.asUser(definition + "; insert into t (id) values (1)");
    Source source = table.open(Map.of("table", "t", "text", List.of()));

    assertThat(source.feed().orElseThrow().start()).isEmpty();

    assertThat(leftOnTheServer()).isEmpty();
    assertThat(warnings(source)).contains("replica identity");
    assertThat(table.column("delete from t returning id")).containsExactly("1");
  }

  @Test
  void aTableThatLosesItsKeyIsUnpublished() {
    table.put("a", "");
    Follower follower = new Follower(table.source());
    table.execute("alter table posts drop constraint posts_pkey");

    assertThat(follower.read()).isEqualTo(Feed.End.EXPIRED);
    assertThat(follower.feed.start()).isEmpty();

    assertThat(leftOnTheServer()).isEmpty();
    assertThat(table.column("delete from posts returning id")).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({
    "alter role USER noreplication, replication rights",
    "alter table posts owner to current_user; grant select on posts to USER, publication",
    "alter table posts set unlogged, table"
  })
  void withoutTheRightsThereIsNoFeedAndDoctorSaysWhy(String change, String check) {
    table.execute(change.replace("USER", table.user()));

    assertThat(table.source().feed().orElseThrow().start()).isEmpty();

    assertThat(leftOnTheServer()).isEmpty();
    assertThat(warnings(table.source())).containsExactly(check);
  }

  @Test
  void rightsThatAreTakenAwayEndTheFeedAndDoctorNamesTheSlot() {
    Follower follower = new Follower(table.source());
    table.execute("alter role " + table.user() + " noreplication");

    assertThat(follower.read()).isEqualTo(Feed.End.EXPIRED);
    assertThat(follower.feed.start()).isEmpty();

    table.execute(
        table.source().diagnose().stream()
            .filter(it -> it.check().equals("slot"))
            .findFirst()
            .orElseThrow()
            .nextStep()
            .replaceFirst(".*run: ", ""));
    assertThat(leftOnTheServer()).isEmpty();
  }

  @Test
  void someoneElsesPublicationIsReadAndNeverChanged() {
    table.execute(
        "create table other (id text primary key); alter table posts owner to current_user; grant select on posts to "
            + table.user()
            + "; create publication \"It's \"\"ours\"\"\" for all tables");
    Follower follower = new Follower(table.open(Map.of("publication", "It's \"ours\"")));
    table.execute(
        "insert into other values ('theirs'); truncate other; insert into posts values ('ours'), ('')");

    assertThat(follower.drain()).containsExactly("ours");
    assertThat(follower.anything).isFalse();

    assertThat(follower.feed.drop()).isTrue();
    assertThat(leftOnTheServer()).containsExactly("It's \"ours\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "for table posts where (id <> 'x')",
        "for table posts (id)",
        "for table posts with (publish = 'insert, update, delete')"
      })
  void aPublicationThatWouldHideChangesIsNotUsed(String definition) {
    table.execute("create publication theirs " + definition);
    Source source = table.open(Map.of("publication", "theirs"));

    assertThat(source.feed().orElseThrow().start()).isEmpty();

    assertThat(warnings(source)).containsExactly("publication");
    assertThat(leftOnTheServer()).containsExactly("theirs");
  }

  @Test
  void doctorCreatesNothingAndDropRemovesWhatStartMade() {
    Source source = table.source();
    assertThat(warnings(source)).containsExactly("WAL limit");
    assertThat(source.feed().orElseThrow().retainedBytes()).isEmpty();
    assertThat(leftOnTheServer()).isEmpty();

    Follower follower = new Follower(source);
    follower.drain();
    assertThat(leftOnTheServer()).hasSize(2).allMatch(name -> name.startsWith("staygone_test_"));

    assertThat(follower.feed.drop()).isTrue();
    assertThat(leftOnTheServer()).isEmpty();
    assertThat(follower.feed.drop()).isFalse();
  }

  @Test
  void anotherDatabasesSlotIsLeftAlone() {
    try (TestTable other = new TestTable()) {
      new Follower(other.source());
      Feed feed = table.open(Map.of("slot", other.slots().get(0))).feed().orElseThrow();

      assertThatThrownBy(feed::start).hasMessageContaining("another database");

      assertThat(feed.drop()).isFalse();
      assertThat(other.slots()).hasSize(1);
    }
  }
}
