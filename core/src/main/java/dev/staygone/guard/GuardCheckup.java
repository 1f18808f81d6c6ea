package dev.staygone.guard;

import dev.staygone.gate.GuardRules;
import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.registry.SourceConfig;
import dev.staygone.spi.Advice;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.PostgresTable;
import dev.staygone.storage.sql.SqlReader;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether a guard is installed and whole, or could be installed. It writes nothing, and needs
 * no ledger.
 */
public final class GuardCheckup {
  public static final String NAME = "guard";

  private final String arguments;
  private final PostgresTable table;
  private final GuardKind kind;

  /** Null unless the guard was once seen installed. */
  private final GuardRegistry.@Nullable Entry seen;

  private GuardCheckup(
      String arguments, PostgresTable table, GuardKind kind, GuardRegistry.@Nullable Entry seen) {
    this.arguments = arguments;
    this.table = table;
    this.kind = kind;
    this.seen = seen;
  }

  /**
   * Empty unless the config asks for a guard on the source's table, or one was seen there. The
   * ledger is null before the first run.
   */
  public static Optional<DoctorFinding> ofTable(
      String name, SourceConfig.Pulled source, @Nullable SourceLedger ledger) {
    GuardRules rules = source.pull().guard();
    GuardRegistry.Entry seen =
        ledger == null ? null : ledger.read(tx -> GuardRegistry.in(tx).find("")).orElse(null);
    if (rules == null && seen == null) {
      return Optional.empty();
    }
    return source
        .pull()
        .source()
        .postgresTable()
        .map(
            table ->
                new GuardCheckup(name, table, new TableGuard(name, source.policy(), rules), seen)
                    .run());
  }

  /**
   * The guards on a source's indexes, as of their last check. They are not in the config, so only
   * the ledger knows of them.
   */
  public static List<DoctorFinding> ofIndexes(SourceLedger source) {
    return source.read(tx -> GuardRegistry.in(tx).all()).stream()
        .filter(entry -> !entry.sink().isEmpty())
        .map(entry -> lastKnown(source, entry))
        .toList();
  }

  private static DoctorFinding lastKnown(SourceLedger source, GuardRegistry.Entry entry) {
    String name = NAME + " on sink " + entry.sink();
    Advice fault = entry.fault();
    return fault != null
        ? new DoctorFinding(name, DoctorFinding.Grade.FAILED, fault.cause(), fault.nextStep())
        : DoctorFinding.ok(
            name,
            "It was whole at %s. To check it now, run: staygone guard status %s"
                .formatted(
                    entry.checkedAt().truncatedTo(ChronoUnit.SECONDS),
                    Guard.arguments(source, entry.sink())));
  }

  private DoctorFinding run() {
    try (GuardDatabase database = new GuardDatabase(table, "The guard")) {
      GuardedTable described = database.describe();
      return database.transaction(
          sql ->
              GuardHome.find(sql, described, kind.label())
                  .map(home -> installed(GuardHealth.read(sql, kind, described, home)))
                  .orElseGet(
                      () ->
                          seen == null
                              ? installable(sql, described)
                              : broken("is gone from its table", seen.observes())));
    }
  }

  private DoctorFinding installed(GuardHealth health) {
    String fault = health.fault();
    if (fault != null) {
      return broken(fault, health.observes());
    }
    if (!health.notes().isEmpty()) {
      return warning(
          "It " + String.join(". It ", health.notes()) + ".", "Run: " + install(health.observes()));
    }
    return DoctorFinding.ok(
        NAME,
        health.observes()
            ? "It is installed and whole, and only observes."
            : "It is installed and whole.");
  }

  private DoctorFinding installable(SqlReader sql, GuardedTable described) {
    GuardHome home = GuardHome.choose(sql, described, kind.label());
    // Making the script throws if the table or the config allows no guard.
    GuardScript.install(kind, described, home, false, "");
    if (!sql.exists(
        "pg_class where oid = ?::oid and pg_has_role(relowner, 'usage')",
        described.layout().oid())) {
      return warning(
          "It is not installed. The table fits, but this login is not its owner.",
          "Have the owner run the SQL from: " + install(false) + " --print");
    }
    if (home.prefix().isEmpty()
        && !sql.exists(
            "pg_database where datname = current_database() and has_database_privilege(oid, 'create')")) {
      return warning(
          "It is not installed. The table fits, but this login may not create the guard's tables.",
          "Grant the table's owner CREATE on the database, or on the table's schema.");
    }
    return warning("It is not installed, and could be.", "Run: " + install(false));
  }

  private DoctorFinding broken(String what, boolean observes) {
    return new DoctorFinding(
        NAME,
        DoctorFinding.Grade.FAILED,
        "It " + what + ".",
        "Run '%s' or, if it is no longer wanted, 'staygone guard remove %s'."
            .formatted(install(observes), arguments));
  }

  private static DoctorFinding warning(String detail, String nextStep) {
    return new DoctorFinding(NAME, DoctorFinding.Grade.WARNING, detail, nextStep);
  }

  private String install(boolean observes) {
    return "staygone guard install " + arguments + (observes ? " --observe" : "");
  }
}
