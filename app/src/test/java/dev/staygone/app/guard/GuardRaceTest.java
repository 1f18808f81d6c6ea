package dev.staygone.app.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers that overlap a deletion, and each other. */
class GuardRaceTest {
  @RegisterExtension static final SharedHome SHARED = new SharedHome();

  private static final int WRITERS = 3;
  private static final ExecutorService THREADS = Executors.newCachedThreadPool();

  private static Tables tables;
  private static Client deleter;
  private static List<Client> writers;
  private static Client writer;

  @BeforeAll
  static void install() {
    tables = new Tables(SHARED.home);
    tables.plain("raced");
    tables.plain("observed", "--observe");
    deleter = tables.job;
    writers = Stream.generate(tables::writer).limit(WRITERS).toList();
    writer = writers.get(0);
  }

  @AfterAll
  static void stop() {
    THREADS.shutdownNow();
  }

  @BeforeEach
  void resetWriters() {
    useLevel("read committed");
  }

  private static void useLevel(String level) {
    for (Client one : writers) {
      one.run("rollback");
      one.run("set default_transaction_isolation = '" + level + "'");
    }
  }

  /**
   * Starts the write while the deletion is open, and commits the deletion once the write waits for
   * it.
   */
  private static Client.Seen overlap(String deletion, Runnable meanwhile, String write)
      throws Exception {
    deleter.run("begin; " + deletion);
    meanwhile.run();
    Future<Client.Seen> seen = THREADS.submit(() -> writer.attempt(write));
    Home.eventually(
        () ->
            seen.isDone()
                || !deleter
                    .query(
                        "select 1 from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid))")
                    .isEmpty());
    deleter.run("commit");
    return seen.get();
  }

  private static List<String> rows(String prefix) {
    return deleter.query("select id from raced where id like '" + prefix + "%' order by id");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "on conflict (id) do update set generation = excluded.generation",
        "on conflict do nothing",
        ""
      })
  void atReadCommittedAnOverlappingWriteIsSkippedAndTheRestGoesOn(String clause) throws Exception {
    String id = "overlap" + clause.length() + "-";
    deleter.run("insert into raced values ('" + id + "a', 'x', 5)");

    Client.Seen seen =
        overlap(
            "delete from raced where id = '" + id + "a'",
            () -> {},
            "insert into raced values ('%sa', 'x', 5), ('%1$sb', 'x', 1) %s".formatted(id, clause));

    assertThat(seen).isEqualTo(new Client.Seen(1, List.of("rejected: older_than_witness"), "", ""));
    assertThat(rows(id)).containsExactly(id + "b");
  }

  /**
   * The check after the insert is skipped unless a deletion overlaps, and here none has begun when
   * the row is proposed.
   */
  @Test
  void aRowThatIsCreatedAndDeletedWhileTheWriteWaitsStaysDeleted() throws Exception {
    deleter.run("begin; insert into raced values ('brief', 'x', 5)");
    Future<Client.Seen> seen =
        THREADS.submit(() -> writer.attempt(Tables.upsert("raced", "('brief', 'x', 5)")));
    Home.eventually(
        () ->
            !deleter
                .query(
                    "select 1 from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid))")
                .isEmpty());

    deleter.run("delete from raced where id = 'brief'; commit");

    assertThat(seen.get().refusals()).containsExactly("rejected: older_than_witness");
    assertThat(rows("brief")).isEmpty();
  }

  @Test
  void theCountIsRightEvenIfAnOlderTransactionHasDeletedSince() throws Exception {
    Client older = writers.get(1);
    deleter.run("insert into raced values ('older-a', 'x', 5), ('older-b', 'x', 5)");
    older.run("begin; select pg_current_xact_id()");

    Client.Seen seen =
        overlap(
            "delete from raced where id = 'older-a'",
            () -> older.run("delete from raced where id = 'older-b'; commit"),
            Tables.upsert("raced", "('older-a', 'x', 5)"));

    assertThat(seen).isEqualTo(new Client.Seen(0, List.of("rejected: older_than_witness"), "", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"repeatable read", "serializable"})
  void underASnapshotAnOverlappingWriteFailsAndItsRetryIsSkipped(String level) throws Exception {
    useLevel(level);
    String write = Tables.upsert("raced", "('" + level + "', 'x', 5)");
    deleter.run(write);

    assertThat(overlap("delete from raced where id = '" + level + "'", () -> {}, write).error())
        .isEqualTo("40001");
    assertThat(writer.refusals(write)).containsExactly("rejected: older_than_witness");
    assertThat(rows(level)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"read committed", "repeatable read", "serializable"})
  void aRowThatCameAndWentAfterTheSnapshotStaysDeleted(String level) {
    useLevel(level);
    String id = "brief " + level;
    writer.run("begin; select from raced limit 1");
    deleter.run(
        "insert into raced values ('%s', 'x', 5); delete from raced where id = '%1$s'"
            .formatted(id));

    assertThat(writer.attempt("insert into raced values ('" + id + "', 'x', 5)").error())
        .isEqualTo(level.equals("read committed") ? "" : "40001");
    writer.run("commit");
    assertThat(rows(id)).isEmpty();
  }

  @Test
  void aRowThatIsGivenAKeyDuringItsDeletionIsNotLost() throws Exception {
    tables.owner.run(
        """
        create table parted (id int primary key, name text, generation int) partition by range (id);
        create table low partition of parted for values from (0) to (10);
        create table high partition of parted for values from (10) to (20);
        insert into parted values (1, 'x', 5), (2, 'x', 5), (11, 'x', 5)""");
    tables.guard("parted", "table: parted, guard: {generation: generation}");

    assertThat(
            overlap(
                    "delete from parted where id = 11",
                    () -> {},
                    "update parted set id = 11 where id = 1")
                .error())
        .isEqualTo("40001");
    assertThat(
            overlap(
                    "delete from parted where id = 2",
                    () -> {},
                    "update parted set id = 2 where id = 1")
                .error())
        .isEqualTo("40001");
    assertThat(tables.rows("parted")).containsExactly("1 5");
  }

  @Test
  void aChildWaitsForItsParentsDeletion() throws Exception {
    tables.owner.run(
        "create table tree (id int primary key, name text, generation int, parent int); insert into tree values (1, 'x', 5)");
    tables.guard("tree", "table: tree, guard: {generation: generation, parent: parent}");

    assertThat(
            overlap("delete from tree", () -> {}, "insert into tree values (2, 'x', 1, 1)")
                .refusals())
        .containsExactly("held: stale_reference");
  }

  /** Each writer sends batches, each sorted by key. Returns the errors. */
  private static Future<List<String>> send(
      int number, int batches, Function<Random, Stream<String>> batch) {
    return THREADS.submit(
        () -> {
          Random random = new Random(number);
          return Stream.generate(
                  () ->
                      writers
                          .get(number)
                          .attempt(
                              Tables.upsert(
                                  "raced", batch.apply(random).collect(Collectors.joining(", "))))
                          .error())
              .limit(batches)
              .filter(error -> !error.isEmpty())
              .toList();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"read committed", "repeatable read", "serializable"})
  void noDeletedRowReturnsUnderLoad(String level) throws Exception {
    useLevel(level);
    String prefix = "load " + level;
    int keys = 40;
    deleter.run(
        "insert into raced select '%s' || n, 'x', 0 from generate_series(0, %d) n"
            .formatted(prefix, keys + 2));
    AtomicInteger doomed = new AtomicInteger();
    AtomicLong generation = new AtomicLong();

    List<Future<List<String>>> errors =
        IntStream.range(0, WRITERS)
            .mapToObj(
                number ->
                    send(
                        number,
                        80,
                        random -> {
                          int first = doomed.get();
                          return IntStream.range(first, first + 3)
                              .mapToObj(
                                  key ->
                                      "('%s%d', 'x', %d)"
                                          .formatted(
                                              prefix,
                                              key,
                                              random.nextInt(4) == 0
                                                  ? 0
                                                  : generation.incrementAndGet()));
                        }))
            .toList();
    for (int key = 0; key < keys; key = doomed.incrementAndGet()) {
      assertThat(
              deleter
                  .run(
                      "select pg_sleep(0.004); delete from raced where id = '" + prefix + key + "'")
                  .count())
          .isEqualTo(1);
    }

    for (Future<List<String>> one : errors) {
      assertThat(one.get()).isSubsetOf("40001", "40P01");
    }
    assertThat(rows(prefix))
        .containsExactly(prefix + keys, prefix + (keys + 1), prefix + (keys + 2));
  }

  /**
   * Unguarded, sorted batches never fail at READ COMMITTED, and neither do those with keys of their
   * own at any level.
   */
  @ParameterizedTest
  @ValueSource(strings = {"read committed", "repeatable read", "serializable"})
  void upsertsAloneFailNoMoreThanUnguarded(String level) throws Exception {
    useLevel(level);
    boolean sharesKeys = level.equals("read committed");
    AtomicLong generation = new AtomicLong();
    // An open deletion elsewhere makes each writer check whether it must wait.
    deleter.run(
        "begin; insert into raced values ('elsewhere %s', 'x', 1); delete from raced where id = 'elsewhere %1$s'"
            .formatted(level));

    List<Future<List<String>>> errors =
        IntStream.range(0, WRITERS)
            .mapToObj(
                number ->
                    send(
                        number,
                        60,
                        random ->
                            random
                                .ints(0, 12)
                                .distinct()
                                .limit(5)
                                .sorted()
                                .mapToObj(
                                    key ->
                                        "('alone %s %d %d', 'x%d', %s)"
                                            .formatted(
                                                level,
                                                sharesKeys ? 0 : number,
                                                key,
                                                random.nextInt(2),
                                                !sharesKeys
                                                    ? generation.incrementAndGet() + ""
                                                    : random.nextInt(8) == 0
                                                        ? "null"
                                                        : generation.addAndGet(random.nextInt(2))
                                                            - random.nextInt(3)
                                                            + ""))))
            .toList();

    try {
      for (Future<List<String>> one : errors) {
        assertThat(one.get()).isEmpty();
      }
    } finally {
      deleter.run("commit");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"read committed", "repeatable read", "serializable"})
  void anObservingGuardLetsAnOverlappingWriteThrough(String level) throws Exception {
    useLevel(level);
    String write = "insert into observed values ('" + level + "', 'x', 5)";
    writer.run("begin; select 1");
    deleter.run(write + "; delete from observed where id = '" + level + "'");

    assertThat(writer.run(write).count()).isEqualTo(1);
    writer.run("truncate observed; commit");
  }

  @Test
  void anObservingGuardAddsNoSerializationFailure() {
    useLevel("serializable");
    Client other = writers.get(1);
    writer.run("begin; insert into observed values ('left', 'x', null)");
    other.run("begin; insert into observed values ('right', 'x', null)");
    // By its place, since a search would conflict even without a guard.
    for (Client one : List.of(writer, other)) {
      String place =
          one.query("insert into observed values (pg_backend_pid(), 'x', 1) returning ctid").get(0);
      assertThat(
              one.run(
                      "set local enable_seqscan = off; delete from observed where ctid = '"
                          + place
                          + "'")
                  .count())
          .isEqualTo(1);
    }

    writer.run("commit");
    other.run("commit");
  }

  @Test
  void anObservingGuardThatNoLongerFitsItsTableFailsNoWrite() {
    tables.plain("altered", "--observe");
    tables.owner.run(
        "alter table altered rename generation to version; alter table altered rename id to code");

    deleter.run(
        "insert into altered values ('a', 'x', 1), ('b', 'x', 1); update altered set code = 'c' where code = 'a'; delete from altered where code = 'b'");
    assertThat(deleter.query("select code from altered")).containsExactly("c");
    deleter.run("truncate altered");
  }
}
