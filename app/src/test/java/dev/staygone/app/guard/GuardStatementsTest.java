package dev.staygone.app.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.StringReader;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/** Every way to write a row is judged, on every kind of table. */
class GuardStatementsTest {
  @RegisterExtension static final SharedHome SHARED = new SharedHome();

  private static final String STALE = "rejected: older_than_witness";

  private static Tables tables;
  private static Client job;

  @BeforeAll
  static void install() {
    tables = new Tables(SHARED.home);
    job = tables.job;
    tables.plain("plain");
    tables.shop.database.execute("create extension citext");
  }

  /** Leaves the live row "X-live" at 5, and a witness of "X-gone" at 6. */
  private static void prepare(String prefix) {
    job.run(
        "insert into plain values ('%s-live', 'x', 5), ('%1$s-gone', 'x', 5); delete from plain where id = '%1$s-gone'"
            .formatted(prefix));
  }

  private static List<String> rows(String prefix) {
    return job.query(
        "select id, generation from plain where id like '" + prefix + "-%' order by id");
  }

  @Test
  void anInsertSkipsOnlyTheRefusedRowAndStillFailsOnALiveKey() {
    prepare("i");
    Client.Seen seen = job.run("insert into plain values ('i-gone', 'x', 5), ('i-new', 'x', 1)");

    assertThat(seen.count()).isEqualTo(1);
    assertThat(seen.refusals()).containsExactly(STALE);
    assertThat(job.query("insert into plain values ('i-gone', 'x', 5) returning id")).isEmpty();
    assertThat(job.attempt("insert into plain values ('i-live', 'x', null)").error())
        .isEqualTo("23505");
    assertThat(rows("i")).containsExactly("i-live 5", "i-new 1");
  }

  @Test
  void anUpsertIsJudgedOnceAndByTheRowThatItWouldLeave() {
    prepare("u");

    assertThat(job.refusals(Tables.upsert("plain", "('u-gone', 'x', 5), ('u-live', 'y', null)")))
        .containsExactly(STALE, "held: no_generation");
    assertThat(
            job.refusals(
                "insert into plain values ('u-gone', 'x', 5), ('u-live', 'y', null) on conflict do nothing"))
        .containsExactly(STALE);
    assertThat(
            job.refusals(
                "insert into plain values ('u-live', 'y', null) on conflict (id) do update set generation = plain.generation + 1"))
        .isEmpty();
    assertThat(rows("u")).containsExactly("u-live 6");
  }

  @Test
  void aChangedKeyIsADeletionAndAWrite() {
    prepare("k");

    assertThat(job.refusals("update plain set id = 'k-gone' where id = 'k-live'"))
        .containsExactly(STALE);
    assertThat(
            job.refusals(
                "update plain set id = 'k-new' where id = 'k-live'; insert into plain values ('k-live', 'x', 6)"))
        .containsExactly(STALE);
    assertThat(rows("k")).containsExactly("k-new 5");
  }

  @Test
  void aRowThatOneStatementDeletesAndInsertsStaysDeleted() {
    prepare("w");

    assertThat(
            job.refusals(
                "with old as (delete from plain where id = 'w-live' returning *) insert into plain select * from old"))
        .containsExactly(STALE);
    assertThat(rows("w")).isEmpty();
  }

  @Test
  void eachActionOfAMergeIsJudged() throws SQLException {
    assumeTrue(job.connection.getMetaData().getDatabaseMajorVersion() >= 15);
    prepare("m");
    job.run("insert into plain values ('m-doomed', 'x', 5)");

    assertThat(
            job.refusals(
                """
        merge into plain using (values ('m-gone', 5), ('m-live', 4), ('m-doomed', 0), ('m-new', 1)) s (id, generation) on plain.id = s.id
        when matched and s.generation = 0 then delete
        when matched then update set generation = s.generation
        when not matched then insert values (s.id, 'x', s.generation)"""))
        .containsExactlyInAnyOrder(STALE, "rejected: behind_live");
    assertThat(job.refusals("insert into plain values ('m-doomed', 'x', 6)"))
        .containsExactly(STALE);
    assertThat(rows("m")).containsExactly("m-live 5", "m-new 1");
  }

  @Test
  void copyAndABatchCountOnlyTheRowsThatWereWritten() throws SQLException, IOException {
    prepare("c");

    assertThat(
            job.connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn(
                    "copy plain from stdin", new StringReader("c-gone\tx\t5\nc-copied\tx\t1\n")))
        .isEqualTo(1);
    try (PreparedStatement batch =
        job.connection.prepareStatement(Tables.upsert("plain", "(?, 'x', 6)"))) {
      for (String id : List.of("c-live", "c-gone", "c-sent")) {
        batch.setString(1, id);
        batch.addBatch();
      }
      assertThat(batch.executeBatch()).containsExactly(1, 0, 1);
      assertThat(batch.getWarnings().getMessage()).endsWith(STALE);
    }
    assertThat(rows("c")).containsExactly("c-copied 1", "c-live 6", "c-sent 6");
  }

  @Test
  void aWritersSearchPathDoesNotReachTheTriggers() {
    tables.plain("pathed");
    tables.owner.run(
        """
      create schema other; grant usage on schema other to public;
      create function other.fails(bigint, bigint) returns boolean language plpgsql as 'begin raise ''reached''; end';
      create function other.fails(bigint, integer) returns boolean language plpgsql as 'begin raise ''reached''; end';
      create operator other.> (leftarg = bigint, rightarg = bigint, function = other.fails);
      create operator other.>= (leftarg = bigint, rightarg = bigint, function = other.fails);
      create operator other.= (leftarg = bigint, rightarg = integer, function = other.fails)""");
    Client writer = tables.writer();
    writer.run("set search_path = other, public, pg_catalog");

    writer.run(Tables.upsert("pathed", "('a', 'x', 1), ('b', 'x', 1)"));
    writer.run(
        "delete from pathed where id = 'b'; "
            + Tables.upsert("pathed", "('a', 'x', 2), ('b', 'x', 1), ('c', 'x', 1)"));

    assertThat(tables.rows("pathed")).containsExactly("a 2", "c 1");
  }

  @Test
  void anErasedRecordThatStillHasARowTakesNoUpdate() {
    tables.plain("lingering");
    job.run("insert into lingering values ('a', 'x', 1), ('b', 'x', 1)");
    SHARED.home.json(0, "erase", "lingering", "a");

    job.run("update lingering set generation = 2");
    SHARED.home.json(0, "guard", "status", "lingering");
    job.run("update lingering set generation = 3");

    assertThat(tables.rows("lingering")).containsExactly("a 1", "b 3");
  }

  @Test
  void aSessionThatTurnsTriggersOffIsJudgedToo() throws SQLException {
    prepare("r");
    try (Client loader = new Client(tables.shop.database.url())) {
      loader.run("set session_replication_role = replica; delete from plain where id = 'r-live'");

      assertThat(loader.refusals("insert into plain values ('r-live', 'x', 5), ('r-gone', 'x', 5)"))
          .containsExactly(STALE, STALE);
    }
  }

  @Test
  void truncateWitnessesEveryRowAndIsRefusedUnderASnapshot() {
    prepare("t");

    assertThat(job.attempt("begin isolation level repeatable read; truncate plain").error())
        .isEqualTo("0A000");
    job.run("rollback");
    assertThat(job.refusals("truncate plain; insert into plain values ('t-live', 'x', 6)"))
        .containsExactly(STALE);
  }

  @Test
  void partitionsAreGuardedHoweverTheyAreReached() {
    tables.owner.run(
        """
        create table parted (id int primary key, name text, generation int) partition by range (id);
        create table low partition of parted for values from (0) to (10);
        create table mid (generation int, name text, id int not null);
        alter table parted attach partition mid for values from (10) to (20)""");
    tables.guard("parted", "table: parted, guard: {generation: generation}");
    job.run(
        "insert into parted select n, 'x', 5 from unnest(array[1, 2, 3, 11, 12, 13]) n; delete from low where id = 1; delete from parted where id = 11");

    assertThat(
            job.refusals(
                "insert into low values (1, 'x', 5); insert into mid values (5, 'x', 11); insert into parted values (11, 'x', 5)"))
        .containsExactly(STALE, STALE, STALE);
    assertThat(job.refusals("update parted set id = 11 where id = 2")).containsExactly(STALE);
    assertThat(
            job.refusals(
                "update parted set id = 14 where id = 3; insert into parted values (3, 'x', 5)"))
        .containsExactly(STALE);
    assertThat(
            job.refusals(
                "update parted set id = 4 where id = 14; delete from parted where id = 4; insert into parted values (4, 'x', 5)"))
        .containsExactly(STALE);

    tables.owner.run("create table high partition of parted for values from (20) to (30)");
    assertThat(
            job.refusals(
                "insert into high values (21, 'x', 5), (22, 'x', 5); delete from high where id = 21; insert into high values (21, 'x', 5)"))
        .containsExactly(STALE);
    SHARED.home.json(0, "sync", "parted");
    assertThat(job.refusals("truncate high; insert into parted values (22, 'x', 5)"))
        .containsExactly(STALE);

    // No trigger sees a dropped partition's rows go. The mirror does.
    tables.owner.run(
        "drop table mid; create table mid partition of parted for values from (10) to (20)");
    SHARED.home.json(0, "reconcile", "parted");
    SHARED.home.json(0, "guard", "status", "parted");
    assertThat(job.refusals("insert into parted values (12, 'x', 5)"))
        .containsExactly("held: unclear_intent");
    tables.approve("parted");
    assertThat(tables.rows("parted")).containsExactly("2 5", "12 5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      whole  | bigint       | 7                                      | '007'
      random | uuid         | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | '{A0EEBC999C0B4EF8BB6D6BB9BD380A11}'
      moment | timestamptz  | '2024-03-01 12:00+00'                  | '2024-03-01 21:00'
      padded | character(5) | 'ab'                                   | 'ab  '
      folded | citext       | 'Ab'                                   | 'aB'
      """)
  void aKeyIsKnownHoweverItsWriterSpellsIt(String name, String type, String key, String respelt) {
    tables.owner.run(
        "create table %s (id %s primary key, name text, generation smallint)"
            .formatted(name, type));
    tables.guard(name, "table: " + name + ", guard: {generation: generation}");
    job.run("insert into %s values (%s, 'x', 5); delete from %1$s".formatted(name, key));

    assertThat(
            job.refusals(
                "set local timezone = 'Asia/Tokyo'; insert into %s values (%s, 'x', 5); insert into %1$s values (%2$s, 'y', 9)"
                    .formatted(name, respelt)))
        .containsExactly(STALE, "held: unclear_intent");
    tables.approve(name);
    assertThat(job.query("select name from %s where id = %s".formatted(name, key)))
        .containsExactly("y");
  }

  @Test
  void aKeyThatIgnoresCaseIsErasedAndReferredToInAnyCase() {
    tables.owner.run(
        "create table people (id citext primary key, name text, generation int, boss citext)");
    tables.guard("people", "table: people, guard: {generation: generation, parent: boss}");
    job.run(
        "insert into people values ('Émile', 'x', 1), ('Boss', 'x', 1), ('Clerk', 'x', 1); delete from people where id <> 'clerk'");
    SHARED.home.json(0, "erase", "people", "Émile");

    assertThat(job.refusals("insert into people values ('Émile', 'x', 9), ('ÉMILE', 'x', 9)"))
        .containsExactly("rejected: erased", "rejected: erased");
    assertThat(job.refusals("insert into people values ('New', 'x', 1, 'BOSS')"))
        .containsExactly("held: stale_reference");
    assertThat(
            job.refusals(
                "update people set id = 'CLERK', generation = 2; update people set generation = 3"))
        .isEmpty();
    tables.approve("people");
    assertThat(SHARED.home.live("people")).containsExactly("New");
  }

  @Test
  void namesAndKeysStayText() {
    String table = "\"it's 50%s?\".\"a \"\"b\"\" \\n ${id} ?\"";
    tables.owner.run(
        """
        create schema "it's 50%s?";
        grant usage on schema "it's 50%s?" to public;
        create table\s"""
            + table
            + " (\"k'?\" text, \"%I \\\" text, name text, \"g\"\"%\" int, id text, key text, t text, primary key (\"k'?\", \"%I \\\"))");
    tables.guard(
        "odd",
        "table: '"
            + table.replace("${", "$${").replace("'", "''")
            + "', id: [\"k'?\", '%I \\'], guard: {generation: 'g\"%'}");
    job.run("insert into " + table + " values ('a,', 'b\\', 'x', 5); delete from " + table);

    assertThat(
            job.refusals(
                "insert into "
                    + table
                    + " values ('a', ',b\\', 'other', 1), ('a,', 'b\\', 'x', 5), ('a,', 'b\\', '''); --', 9)"))
        .containsExactly(STALE, "held: unclear_intent");
    tables.approve("odd");
    assertThat(job.query("select name from " + table)).containsExactlyInAnyOrder("other", "'); --");
    SHARED.home.json(0, "sync", "odd");
    assertThat(SHARED.home.live("odd")).containsExactlyInAnyOrder("a,\\,b\\\\", "a\\,,b\\\\");
    assertThat(
            job.refusals(
                "truncate "
                    + table
                    + "; insert into "
                    + table
                    + " values ('a', ',b\\', 'other', 1)"))
        .containsExactly(STALE);
  }

  @Test
  void aHeldRowIsWrittenWholeAfterColumnsHaveComeOrGone() {
    tables.owner.run(
        """
        create table wide (id int generated always as identity primary key, name text, generation int,
          loud text generated always as (upper(name)) stored, tags text[], data json, raw bytea, spare text)""");
    tables.guard("wide", "table: wide, guard: {generation: generation}");
    job.run("insert into wide (name, tags, data, raw) values ('x', '{a,NULL}', 'null', '\\x00ff')");
    tables.owner.run("alter table wide drop spare");
    tables.approve("wide");
    assertThat(job.refusals("update wide set name = name")).isEmpty();

    assertThat(job.refusals("update wide set name = 'y'")).containsExactly("held: conflict");
    tables.owner.run("alter table wide add extra int default 7");
    tables.approve("wide");
    assertThat(job.query("select * from wide")).containsExactly("1 y 0 Y {a,NULL} null \\x00ff 7");

    job.run("update wide set extra = 8");
    tables.owner.run("alter table wide rename extra to renamed");
    SHARED.home.json(0, "guard", "status", "wide");
    assertThat(SHARED.home.text(1, "review", "approve", "--all", "--source", "wide"))
        .contains("renamed or replaced");
  }

  @Test
  void theTablesOwnTriggersAndForeignKeysKeepWorking() {
    tables.owner.run(
        """
        create table brands (id int primary key);
        create table goods (id text primary key, name text, generation int, brand int references brands on delete set null on update cascade,
          maker int references brands on delete cascade, touched int default 0);
        create function touch() returns trigger language plpgsql as $$
          begin new.touched := old.touched + 1; new.id := case new.name when 'rekey' then 'rekeyed' else new.id end; return new; end $$;
        create trigger touch before update on goods for each row execute function touch();
        insert into brands values (1), (2), (3);
        insert into goods values ('a', 'x', 5, 1, null), ('b', 'x', 5, 2, null), ('c', 'x', 5, null, 3), ('d', 'x', 5, null, null)""");
    tables.guard("goods", "table: goods, guard: {generation: generation, on_pause: refuse}");

    assertThat(
            job.refusals(
                "update brands set id = 9 where id = 2; delete from brands where id = 3; update goods set name = 'rekey' where id = 'd'"))
        .isEmpty();
    assertThat(job.refusals("insert into goods values ('c', 'x', 5), ('d', 'x', 5)"))
        .containsExactly(STALE, STALE);
    assertThat(job.refusals("update goods set brand = null where id = 'b'"))
        .containsExactly("held: conflict");

    // The batch that trips a pause is judged to its end, and the pause stops no deletion.
    assertThat(job.run(Tables.upsert("goods", "('a', 'x', 1), ('e', 'x', 1)")).count())
        .isEqualTo(1);
    assertThat(job.attempt("insert into goods values ('f', 'x', 1)").error()).isEqualTo("55000");
    job.run("delete from brands where id = 1");
    assertThat(job.query("select id, brand, touched from goods order by id"))
        .containsExactly("a null 1", "b 9 1", "e null 0", "rekeyed null 1");
  }
}
