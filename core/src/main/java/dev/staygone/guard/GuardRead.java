package dev.staygone.guard;

import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a guard, gives it the ledger's witnesses, and takes in what it has refused. */
record GuardRead(GuardSite site, GuardKind kind, GuardDatabase database) {
  GuardStatus run(boolean counts) {
    GuardedTable described;
    try {
      described = database.describe();
    } catch (Problem problem) {
      if (!problem.isBadInput() || site.registered().isEmpty()) {
        throw problem;
      }
      return absent(null, "no longer fits its table. " + problem.reason().replaceFirst("\\.$", ""));
    }
    GuardHome home = site.home(database, described).orElse(null);
    if (home == null) {
      return absent(described.title(), "is gone from its database, so no writer is judged");
    }
    InstalledGuard installed =
        new InstalledGuard(site.source(), site.sink(), database, home, described);
    kind.prepare(installed);
    GuardHealth health = database.transaction(sql -> GuardHealth.read(sql, kind, described, home));
    if (health.fault() != null && database.describe().layout().oid() != described.layout().oid()) {
      // An erasure has just replaced the table, triggers and all.
      return run(counts);
    }
    Advice fault = health.fault() == null ? null : advice(health.fault(), health.observes());
    site.source()
        .update(
            tx ->
                GuardRegistry.in(tx)
                    .save(
                        new GuardRegistry.Entry(
                            site.sink(),
                            site.location(),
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
                        site.subject() + " " + note + ".",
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
            site.source().name(),
            site.sinkOrNull(),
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
        site.source().name(),
        site.sinkOrNull(),
        described.title(),
        state,
        0,
        0,
        null,
        fault,
        warnings);
  }

  private static long count(InstalledGuard guard, String table) {
    return guard
        .database()
        .transaction(sql -> sql.number(guard.home().sql("select count(*) from ${guard}" + table)));
  }

  /** It is a fault only if the guard was once seen installed. */
  private GuardStatus absent(@Nullable String title, String what) {
    GuardRegistry.Entry entry = site.registered().orElse(null);
    if (entry == null) {
      return new GuardStatus(
          site.source().name(),
          site.sinkOrNull(),
          title,
          GuardStatus.State.NOT_INSTALLED,
          0,
          0,
          null,
          null,
          List.of(
              new Advice(
                  site.subject() + " is not installed, so no writer is judged.",
                  "Run: " + installCommand(false))));
    }
    Advice fault = advice(what, entry.observes());
    site.source().update(tx -> GuardRegistry.in(tx).save(entry.withFault(fault, tx.now())));
    return new GuardStatus(
        site.source().name(),
        site.sinkOrNull(),
        title,
        GuardStatus.State.BROKEN,
        0,
        0,
        null,
        fault,
        List.of());
  }

  private Advice advice(String what, boolean observes) {
    return new Advice(
        site.subject() + " " + what + ".",
        "Run '%s' or, if it is no longer wanted, 'staygone guard remove %s'."
            .formatted(installCommand(observes), site.arguments()));
  }

  private String installCommand(boolean observes) {
    return "staygone guard install " + site.arguments() + (observes ? " --observe" : "");
  }
}
