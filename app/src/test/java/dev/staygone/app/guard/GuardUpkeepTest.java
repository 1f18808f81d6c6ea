package dev.staygone.app.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.app.Home;
import dev.staygone.app.QuietLog;
import dev.staygone.app.Relay;
import dev.staygone.app.operations.LocalService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Installing, protecting, moving and removing a guard, and living with its database's outages. */
class GuardUpkeepTest {
  @RegisterExtension final Home home = new Home();

  private static final String STALE = "staygone: a row was rejected: older_than_witness";
  private static final String DELETE = "delete from categories where id = 'seasonal'";
  private static final String REPLAY = Shop.upsert("('seasonal', 'Seasonal', 8)");

  /** Runs one of the server's own programs. */
  private String program(Shop shop, String name, String... args)
      throws IOException, InterruptedException {
    Path program =
        Path.of(shop.query("select setting from pg_config where name = 'BINDIR'").get(0), name);
    Process process =
        new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(args)).toList())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private void psql(Shop shop, String url, String script) throws IOException, InterruptedException {
    program(
        shop,
        "psql",
        "-X",
        "-v",
        "ON_ERROR_STOP=1",
        "-f",
        home.write("script.sql", script).toString(),
        url);
  }

  private String schema(Shop shop) throws IOException, InterruptedException {
    // Each dump has a random key in these lines.
    return program(shop, "pg_dump", "-s", shop.database.url())
        .replaceAll("(?m)^\\\\(un)?restrict .*", "");
  }

  private String fault() {
    return home.json(3, "guard", "status", "shop").get("fault").toString();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inEitherHomeWritersReachNoStateAndRemovalLeavesNoTrace(boolean beside) throws Exception {
    Shop shop = new Shop(home);
    String reader = shop.database.newRole();
    if (beside) {
      shop.database.execute(
          "revoke create on database "
              + shop.query("select current_database()").get(0)
              + " from "
              + shop.owner);
    }
    shop.as(shop.owner, "grant select on categories to " + reader);
    shop.database.execute("alter role " + reader + " set default_transaction_read_only = on");
    for (String kind : List.of("tables", "sequences", "functions", "schemas")) {
      shop.as(
          shop.owner, "alter default privileges grant all on " + kind + " to public, " + shop.job);
    }
    String before = schema(shop);
    shop.configure(reader, "", "");
    assertThat(home.text(1, "guard", "install", "shop")).contains("--print");
    psql(
        shop, shop.database.urlAs(shop.owner), home.text(0, "guard", "install", "shop", "--print"));
    shop.as(
        shop.job,
        DELETE
            + "; "
            + REPLAY
            + "; "
            + Shop.upsert("('outlet', 'Outlet', null), ('quillwort', 'Marmalade', null)"));

    List<String> state =
        shop.query(
            "select oid::regclass::text from pg_class where relkind = 'r' and oid::regclass::text like 'staygone%'");
    assertThat(state).hasSizeGreaterThan(5).allMatch(name -> name.contains(".") != beside);
    String schema = beside ? "public" : state.get(0).replaceFirst("\\..*", "");
    try (Client job = new Client(shop.database.urlAs(shop.job))) {
      state.forEach(
          table -> assertThat(job.attempt("select from " + table).error()).isEqualTo("42501"));
      for (String kind : List.of("tables", "sequences", "functions")) {
        shop.database.execute(
            "grant all on all %s in schema %s to %s".formatted(kind, schema, shop.job));
      }
      for (String table : state) {
        assertThat(
                job.attempt(
                        "create temporary table if not exists %s as table %s"
                            .formatted("copy" + state.indexOf(table), table))
                    .count())
            .isZero();
        assertThat(job.attempt("delete from " + table).count()).isZero();
        assertThat(job.attempt("insert into " + table + " default values").error())
            .isEqualTo("42501");
        assertThat(job.attempt("truncate " + table).error()).isEqualTo("42501");
      }
      String function =
          shop.query("select oid::regproc::text from pg_proc where proname like '%after\\_delete'")
              .get(0);
      assertThat(
              job.attempt(
                      """
          create temporary table mine as table categories;
          create trigger borrowed after delete on mine for each row execute function %s();
          delete from mine"""
                          .formatted(function))
                  .error())
          .isEqualTo("42501");
    }
    assertThat(home.text(0, "sync")).contains("other roles were granted rights");

    assertThat(home.json(0, "erase", "shop", "quillwort").get("status").asText())
        .isEqualTo("complete");
    assertThat(shop.database.filesHolding("Marmalade")).isEmpty();
    home.json(0, "review", "approve", "--all");
    assertThat(shop.as(shop.job, REPLAY)).containsExactly(STALE);
    assertThat(shop.rows()).containsExactly("garden 11", "gifts 8", "outlet 0", "toys 1");

    psql(shop, shop.database.urlAs(shop.owner), home.text(0, "guard", "remove", "shop", "--print"));
    shop.as(shop.owner, "grant select on categories to " + reader);
    assertThat(schema(shop)).isEqualTo(before);
  }

  @Test
  void installingYieldsToALongTransactionAndIsRepeatableBesideWriters() throws Exception {
    Shop shop = new Shop(home).guarded("", "");
    shop.as(shop.job, DELETE);
    Client job = home.own(new Client(shop.database.urlAs(shop.job)));
    job.run("begin; " + Shop.upsert("('toys', 'Toys', 2)"));
    assertThat(home.text(1, "guard", "install", "shop")).contains("long transaction");
    job.run("commit");

    AtomicBoolean installing = new AtomicBoolean(true);
    CompletableFuture<Void> writing =
        CompletableFuture.runAsync(
            () -> {
              for (int generation = 3; installing.get(); generation++) {
                assertThat(
                        job.run(
                                "select pg_sleep(0.01); "
                                    + REPLAY
                                    + "; "
                                    + Shop.upsert("('toys', 'Toys', " + generation + ")"))
                            .refusals())
                    .hasSize(1);
              }
            });
    try {
      home.json(0, "guard", "install", "shop");
      home.json(0, "guard", "install", "shop");
    } finally {
      installing.set(false);
    }
    writing.join();
    assertThat(shop.rows()).noneMatch(row -> row.startsWith("seasonal"));
  }

  @Test
  void aRestoredDumpKeepsItsWitnessesAndHolds() throws Exception {
    Shop shop = new Shop(home).guarded("", "");
    shop.as(shop.job, DELETE + "; " + Shop.upsert("('outlet', 'Outlet', null)"));
    String dump = program(shop, "pg_dump", "--create", "--clean", shop.database.urlAs(shop.owner));

    psql(shop, shop.database.url().replaceFirst("/staygone_test_\\w+", "/postgres"), dump);

    assertThat(shop.as(shop.job, REPLAY)).containsExactly(STALE);
    assertThat(home.json(0, "guard", "status", "shop").get("warnings")).isEmpty();
    home.json(0, "review", "approve", "--all");
    assertThat(shop.rows()).contains("outlet 0");
  }

  @Test
  void eachChangeIsNoticedAndInstallingAgainMendsIt() {
    Shop shop = new Shop(home).guarded("", "");
    shop.as(shop.job, DELETE);
    String function =
        shop.query("select oid::regproc::text from pg_proc where proname = 'before_insert'").get(0);

    shop.as(shop.owner, "alter function " + function + " reset search_path");
    assertThat(fault()).contains("function that was changed");
    home.json(0, "guard", "install", "shop");
    shop.as(
        shop.owner,
        "create or replace function "
            + function
            + "() returns trigger language plpgsql security definer as 'begin return new; end'");
    assertThat(fault()).contains("function that was changed");
    home.json(0, "guard", "install", "shop");
    shop.configure(shop.owner, ", on_pause: refuse", "");
    assertThat(fault()).contains("other settings");

    // A new table takes the old one's name, and its witnesses. Emptying the old one then leaves
    // none.
    shop.as(
        shop.owner,
        "alter table categories rename to old; create table categories (like old including all); insert into categories table old");
    assertThat(fault()).contains("lost a trigger");
    home.json(0, "guard", "install", "shop");
    assertThat(
            shop.as(
                shop.owner,
                "delete from old; "
                    + Shop.upsert("('garden', 'Garden', 12), ('seasonal', 'Seasonal', 8)")))
        .containsExactly(STALE);

    shop.as(shop.owner, "drop table categories");
    assertThat(fault()).contains("no longer fits its table");
    home.json(0, "guard", "remove", "shop");
    assertThat(shop.query("select nspname from pg_namespace where nspname like 'staygone%'"))
        .isEmpty();
  }

  @Test
  void afterARenameNoStaleRowPassesAndTheWitnessesFollowTheTable() throws IOException {
    Shop shop = new Shop(home).guarded("", "");
    shop.as(shop.job, DELETE);
    shop.as(shop.owner, "alter table categories rename generation to version");
    String replay = "insert into sections values ('seasonal', 'Seasonal', 8)";

    assertThatThrownBy(() -> shop.as(shop.job, replay.replace("sections", "categories")))
        .hasMessageContaining("generation");
    shop.as(shop.owner, "alter table categories rename to sections");
    assertThatThrownBy(() -> shop.as(shop.job, replay)).hasCauseInstanceOf(SQLException.class);
    assertThat(fault()).contains("no longer fits its table");

    home.write(
        "staygone.yaml",
        Files.readString(home.folder.resolve("staygone.yaml"))
            .replace("categories", "sections")
            .replace("generation: generation", "generation: version"));
    home.json(0, "guard", "install", "shop");
    assertThat(shop.as(shop.job, replay)).containsExactly(STALE);
  }

  @Test
  void anOutageDelaysAResumeAndKeepsASubjectsErasurePending() throws IOException {
    Shop shop = new Shop(home, ", email text", "");
    Relay relay = home.own(new Relay(shop.database.urlAs(shop.owner)));
    home.configure(
        "sinks: {}",
        "sources:",
        "  shop: {type: postgres, url: \"%s\", table: categories, text: [name], feed_every: off, subject_field: email, guard: {generation: generation, on_pause: refuse}}"
            .formatted(relay.url()));
    home.json(0, "guard", "install", "shop");
    shop.as(
        shop.job,
        "insert into categories values ('a', 'Marmalade', null, 'a@example.org'), ('toys', 'Toys', 5, null)");
    assertThat(home.json(0, "erase", "--subject", "a@example.org").get("status").asText())
        .isEqualTo("complete");
    assertThat(shop.database.filesHolding("Marmalade")).isEmpty();

    shop.as(
        shop.job,
        "insert into categories values ('b', 'Quillwort', null, 'b@example.org'); update categories set generation = 1");
    relay.set(Relay.Line.CUT);
    assertThat(home.text(0, "resume", "shop")).contains("next sync");
    assertThat(home.json(1, "erase", "--subject", "b@example.org").get("status").asText())
        .isEqualTo("pending");

    relay.set(Relay.Line.UP);
    home.json(0, "erasures", "resume");
    assertThat(shop.database.filesHolding("Quillwort")).isEmpty();
    assertThat(home.waiting("hold")).isEmpty();
    shop.as(shop.job, "update categories set generation = 6");
    assertThat(shop.rows()).containsExactly("toys 6");
  }

  @Test
  void theServiceReadsTheGuardAndHoldsThatKeepGrowingPauseTheSource() {
    Shop shop = new Shop(home).guarded("", "");
    LocalService service = home.open().service(new QuietLog());

    for (int run = 1; run <= 3; run++) {
      shop.as(shop.job, Shop.upsert("('held" + run + "', 'x', null)"));
      home.clock.advance(Duration.ofMinutes(5));
      service.step();
      assertThat(home.waiting("hold")).hasSize(run);
    }
    shop.as(shop.owner, "alter table categories disable trigger user");
    home.clock.advance(Duration.ofMinutes(5));
    service.step();
    service.step();

    assertThat(home.paged()).contains("pause firing", "guard firing");
  }
}
