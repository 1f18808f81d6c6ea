package dev.staygone.guard;

import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Advice;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Problem;
import dev.staygone.storage.sql.ResultRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One guard that the config or the ledger knows of, whether or not it is installed. Its methods
 * take turns across processes.
 */
public final class Guard {
  /** Begins every guard's name on a receipt. */
  public static final String COPY_PREFIX = "guard ";

  private final SourceLedger source;
  private final String sink;
  private final PostgresTable table;
  private final Hash location;
  private final GuardKind kind;

  /**
   * The sink is empty for a guard on the source's own table. The location says where the table is.
   */
  Guard(SourceLedger source, String sink, PostgresTable table, String location, GuardKind kind) {
    this.source = source;
    this.sink = sink;
    this.table = table;
    this.location = source.keyOf(location);
    this.kind = kind;
  }

  /** The result of {@link #remove}. */
  public record Removed(
      String source, @Nullable String sink, boolean wasInstalled, long heldRowsDropped) {}

  public SourceLedger source() {
    return source;
  }

  public String sink() {
    return sink;
  }

  public String installSql(boolean observe) {
    return connected(database -> installSql(database, observe));
  }

  private String installSql(GuardDatabase database, boolean observe) {
    GuardedTable described = database.describe();
    GuardHome home = homeOrNew(database, described);
    return GuardScript.install(
        kind,
        described,
        home,
        observe,
        database.transaction(
            sql -> sql.first("select current_user::text", ResultRow::text).orElseThrow()));
  }

  public String removeSql() {
    return connected(
        database ->
            GuardScript.remove(
                home(database).orElseGet(() -> homeOrNew(database, database.describe()))));
  }

  public GuardStatus install(boolean observe, Operator operator) {
    return connected(
        database -> {
          database.runScript(installSql(database, observe));
          source.update(
              tx ->
                  tx.decisions()
                      .add(
                          operator,
                          Decisions.Action.INSTALL_GUARD,
                          (observe ? "observing " : "") + copyName(),
                          null));
          return read(database, true);
        });
  }

  /** Reads the guard a last time, and drops it. */
  public Removed remove(Operator operator) {
    return connected(
        database -> {
          Optional<GuardHome> home = home(database);
          long held = home.isEmpty() ? 0 : read(database, true).held();
          home.ifPresent(found -> database.runScript(GuardScript.remove(found)));
          forget(source, sink, operator);
          return new Removed(source.name(), sinkOrNull(), home.isPresent(), held);
        });
  }

  /** Stops expecting a guard, and leaves its database alone. */
  public static void forget(SourceLedger source, String sink, Operator operator) {
    if (sink.isEmpty()) {
      HoldCopies.forgetAll(source);
    }
    source.update(
        tx -> {
          GuardRegistry.in(tx).remove(sink);
          tx.decisions().add(operator, Decisions.Action.REMOVE_GUARD, copyName(source, sink), null);
        });
  }

  /**
   * Checks the guard, gives it the ledger's witnesses, and takes in what it has refused. Returns
   * what a person should know.
   */
  public List<Advice> read() {
    GuardStatus status = connected(database -> read(database, false));
    return Stream.concat(Stream.ofNullable(status.fault()), status.warnings().stream()).toList();
  }

  /** Whether its last read found a fault. */
  public boolean isBroken() {
    return registered().filter(entry -> entry.fault() != null).isPresent();
  }

  /** Whether it was seen installed, and has not been removed since. */
  public boolean isRegistered() {
    return registered().isPresent();
  }

  /**
   * The same, or whether the database has it with the config's settings, as after its owner ran the
   * printed SQL. No config asks for a guard on an index.
   */
  public boolean isInstalled() {
    try {
      return isRegistered()
          || connected(
              database -> {
                GuardedTable described = database.describe();
                return home(database, described)
                    .filter(
                        home ->
                            database.transaction(
                                sql ->
                                    sql.exists(
                                        home.sql("${guard}state where settings = ?"),
                                        GuardScript.settings(kind, described))))
                    .isPresent();
              });
    } catch (Problem outage) {
      if (Thread.currentThread().isInterrupted()) {
        throw outage;
      }
      // Whatever reads the table next reports it.
      return false;
    }
  }

  /**
   * Why a scan of its table may still miss rows of the deleted records that the last {@link #read}
   * has copied.
   */
  public Optional<Advice> awaitWriters() {
    return using(kind::awaitWriters);
  }

  /** Like {@link #read}, with counts that take a scan. */
  public GuardStatus status() {
    return connected(database -> read(database, true));
  }

  private GuardStatus read(GuardDatabase database, boolean counts) {
    GuardedTable described;
    try {
      described = database.describe();
    } catch (Problem problem) {
      if (!problem.isBadInput() || registered().isEmpty()) {
        throw problem;
      }
      return absent(null, "no longer fits its table. " + problem.reason().replaceFirst("\\.$", ""));
    }
    GuardHome home = home(database, described).orElse(null);
    if (home == null) {
      return absent(described.title(), "is gone from its database, so no writer is judged");
    }
    InstalledGuard installed = new InstalledGuard(source, sink, database, home, described);
    kind.prepare(installed);
    GuardHealth health = database.transaction(sql -> GuardHealth.read(sql, kind, described, home));
    if (health.fault() != null && database.describe().layout().oid() != described.layout().oid()) {
      // An erasure has just replaced the table, triggers and all.
      return read(database, counts);
    }
    Advice fault = health.fault() == null ? null : advice(health.fault(), health.observes());
    source.update(
        tx ->
            GuardRegistry.in(tx)
                .save(
                    new GuardRegistry.Entry(
                        sink,
                        location,
                        home.schema(),
                        home.prefix(),
                        health.observes(),
                        tx.now(),
                        fault)));
    List<Advice> warnings = new ArrayList<>();
    health
        .notes()
        .forEach(
            note ->
                warnings.add(
                    new Advice(
                        subject() + " " + note + ".",
                        "Run: " + installCommand(health.observes()))));
    GuardStatus.State state =
        fault != null
            ? GuardStatus.State.BROKEN
            : health.observes() ? GuardStatus.State.OBSERVING : GuardStatus.State.ENFORCING;
    try {
      GuardWitnesses.copy(installed, kind);
      GuardLog.drain(installed);
      kind.exchange(installed);
      if (counts) {
        return new GuardStatus(
            source.name(),
            sinkOrNull(),
            described.title(),
            state,
            count(installed, "witness"),
            count(installed, "hold"),
            kind.orphans(installed),
            fault,
            warnings);
      }
    } catch (Problem problem) {
      // A broken guard is read as far as it can be, and its fault explains the rest.
      if (fault == null) {
        throw problem;
      }
    }
    return new GuardStatus(
        source.name(), sinkOrNull(), described.title(), state, 0, 0, null, fault, warnings);
  }

  private static long count(InstalledGuard guard, String table) {
    return guard
        .database()
        .transaction(sql -> sql.number(guard.home().sql("select count(*) from ${guard}" + table)));
  }

  /** It is a fault only if the guard was once seen installed. */
  private GuardStatus absent(@Nullable String title, String what) {
    GuardRegistry.Entry entry = registered().orElse(null);
    if (entry == null) {
      return new GuardStatus(
          source.name(),
          sinkOrNull(),
          title,
          GuardStatus.State.NOT_INSTALLED,
          0,
          0,
          null,
          null,
          List.of(
              new Advice(
                  subject() + " is not installed, so no writer is judged.",
                  "Run: " + installCommand(false))));
    }
    Advice fault = advice(what, entry.observes());
    source.update(tx -> GuardRegistry.in(tx).save(entry.withFault(fault, tx.now())));
    return new GuardStatus(
        source.name(), sinkOrNull(), title, GuardStatus.State.BROKEN, 0, 0, null, fault, List.of());
  }

  /** Erases records from the guard. Returns nothing if it never was installed. */
  public Optional<ErasableCopy.ReadBack> erase(Set<Hash> keys) {
    return connected(
        database -> {
          // A held row that names an erased subject is dropped as it is read.
          Advice fault = read(database, false).fault();
          return registered()
              .map(
                  entry ->
                      home(database)
                          .map(home -> erase(database, home, keys, fault))
                          .orElseGet(
                              () ->
                                  entry.location().equals(location)
                                      ? ErasableCopy.ReadBack.clean(
                                          ErasableCopy.Check.QUERY,
                                          "Its tables were dropped.",
                                          "Dumps and replicas of them. "
                                              + ErasableCopy.FREED_BLOCKS)
                                      : ErasableCopy.ReadBack.pending(
                                          "The config points at another table now. Point it back or, once the old guard is dropped, run: staygone guard remove "
                                              + arguments())));
        });
  }

  private ErasableCopy.ReadBack erase(
      GuardDatabase database, GuardHome home, Set<Hash> keys, @Nullable Advice fault) {
    GuardCopy copy = new GuardCopy(source, database, home);
    if (fault != null) {
      return copy.erase(keys, fault);
    }
    InstalledGuard installed =
        new InstalledGuard(source, sink, database, home, database.describe());
    kind.dropAliases(installed, keys);
    ErasableCopy.ReadBack found = copy.erase(keys, null);
    return kind.awaitWriters(installed)
        .map(why -> ErasableCopy.ReadBack.pending(why.cause() + " " + why.nextStep()))
        .orElse(found);
  }

  /** Runs work on the installed guard. */
  <T> T using(Function<InstalledGuard, T> work) {
    return connected(
        database -> {
          GuardedTable described = database.describe();
          GuardHome home =
              home(database, described)
                  .orElseThrow(
                      () ->
                          Problem.failed(
                              subject() + " is not installed.",
                              "See: staygone guard status " + arguments()));
          return work.apply(new InstalledGuard(source, sink, database, home, described));
        });
  }

  private <T> T connected(Function<GuardDatabase, T> work) {
    return source
        .ledger()
        .locks()
        .holding(
            "guard-" + source.id() + "-" + source.keyOf(sink),
            () -> {
              try (GuardDatabase database = new GuardDatabase(table, subject())) {
                return work.apply(database);
              }
            });
  }

  private Optional<GuardRegistry.Entry> registered() {
    return source.read(tx -> GuardRegistry.in(tx).find(sink));
  }

  private Optional<GuardHome> registeredHome(GuardDatabase database) {
    return registered()
        .filter(entry -> entry.location().equals(location))
        .map(entry -> new GuardHome(entry.schema(), entry.prefix()))
        .filter(home -> database.transaction(home::exists));
  }

  /** Finds a registered guard even if its table is gone. */
  private Optional<GuardHome> home(GuardDatabase database) {
    Optional<GuardHome> known = registeredHome(database);
    try {
      return known.isPresent() ? known : home(database, database.describe());
    } catch (Problem problem) {
      if (problem.isBadInput() && registered().isPresent()) {
        return Optional.empty();
      }
      throw problem;
    }
  }

  private Optional<GuardHome> home(GuardDatabase database, GuardedTable described) {
    return database
        .<Optional<GuardHome>>transaction(sql -> GuardHome.find(sql, described, kind.label()))
        .or(() -> registeredHome(database));
  }

  private GuardHome homeOrNew(GuardDatabase database, GuardedTable described) {
    return home(database, described)
        .orElseGet(
            () -> database.transaction(sql -> GuardHome.choose(sql, described, kind.label())));
  }

  private Advice advice(String what, boolean observes) {
    return new Advice(
        subject() + " " + what + ".",
        "Run '%s' or, if it is no longer wanted, 'staygone guard remove %s'."
            .formatted(installCommand(observes), arguments()));
  }

  private String installCommand(boolean observes) {
    return "staygone guard install " + arguments() + (observes ? " --observe" : "");
  }

  private String arguments() {
    return arguments(source, sink);
  }

  /** What names a guard on the command line. */
  public static String arguments(SourceLedger source, String sink) {
    return source.name() + (sink.isEmpty() ? "" : " --sink " + sink);
  }

  private String subject() {
    return "The guard of source '"
        + source.name()
        + "'"
        + (sink.isEmpty() ? "" : " on sink '" + sink + "'");
  }

  public String copyName() {
    return copyName(source, sink);
  }

  /** Its name on receipts. */
  public static String copyName(SourceLedger source, String sink) {
    return COPY_PREFIX + source.keyName() + (sink.isEmpty() ? "" : " on sink " + sink);
  }

  private @Nullable String sinkOrNull() {
    return sink.isEmpty() ? null : sink;
  }
}
