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
  private final GuardSite site;
  private final GuardKind kind;

  /**
   * The sink is empty for a guard on the source's own table. The location says where the table is.
   */
  Guard(SourceLedger source, String sink, PostgresTable table, String location, GuardKind kind) {
    this.source = source;
    this.sink = sink;
    this.table = table;
    this.site = new GuardSite(source, sink, source.keyOf(location), kind.label());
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
    GuardHome home = site.homeOrNew(database, described);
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
                site.home(database)
                    .orElseGet(() -> site.homeOrNew(database, database.describe()))));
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
          return new GuardRead(site, kind, database).run(true);
        });
  }

  /** Reads the guard a last time, and drops it. */
  public Removed remove(Operator operator) {
    return connected(
        database -> {
          Optional<GuardHome> home = site.home(database);
          long held = home.isEmpty() ? 0 : new GuardRead(site, kind, database).run(true).held();
          home.ifPresent(found -> database.runScript(GuardScript.remove(found)));
          forget(source, sink, operator);
          return new Removed(source.name(), site.sinkOrNull(), home.isPresent(), held);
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
    GuardStatus status = connected(database -> new GuardRead(site, kind, database).run(false));
    return Stream.concat(Stream.ofNullable(status.fault()), status.warnings().stream()).toList();
  }

  /** Whether its last read found a fault. */
  public boolean isBroken() {
    return site.registered().filter(entry -> entry.fault() != null).isPresent();
  }

  /** Whether it was seen installed, and has not been removed since. */
  public boolean isRegistered() {
    return site.registered().isPresent();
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
                return site.home(database, described)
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
    return connected(database -> new GuardRead(site, kind, database).run(true));
  }

  /** Erases records from the guard. Returns nothing if it never was installed. */
  public Optional<ErasableCopy.ReadBack> erase(Set<Hash> keys) {
    return connected(
        database -> {
          // A held row that names an erased subject is dropped as it is read.
          Advice fault = new GuardRead(site, kind, database).run(false).fault();
          return site.registered()
              .map(
                  entry ->
                      site.home(database)
                          .map(home -> erase(database, home, keys, fault))
                          .orElseGet(
                              () ->
                                  entry.location().equals(site.location())
                                      ? ErasableCopy.ReadBack.clean(
                                          ErasableCopy.Check.QUERY,
                                          "Its tables were dropped.",
                                          "Dumps and replicas of them. "
                                              + ErasableCopy.FREED_BLOCKS)
                                      : ErasableCopy.ReadBack.pending(
                                          "The config points at another table now. Point it back or, once the old guard is dropped, run: staygone guard remove "
                                              + site.arguments())));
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
              site.home(database, described)
                  .orElseThrow(
                      () ->
                          Problem.failed(
                              site.subject() + " is not installed.",
                              "See: staygone guard status " + site.arguments()));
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
              try (GuardDatabase database = new GuardDatabase(table, site.subject())) {
                return work.apply(database);
              }
            });
  }

  /** What names a guard on the command line. */
  public static String arguments(SourceLedger source, String sink) {
    return source.name() + (sink.isEmpty() ? "" : " --sink " + sink);
  }

  public String copyName() {
    return copyName(source, sink);
  }

  /** Its name on receipts. */
  public static String copyName(SourceLedger source, String sink) {
    return COPY_PREFIX + source.keyName() + (sink.isEmpty() ? "" : " on sink " + sink);
  }
}
