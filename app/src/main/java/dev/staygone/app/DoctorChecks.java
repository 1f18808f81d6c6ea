package dev.staygone.app;

import dev.staygone.app.config.Config;
import dev.staygone.app.config.LedgerLocation;
import dev.staygone.doctor.Checkup;
import dev.staygone.doctor.Doctor;
import dev.staygone.features.Ledgers;
import dev.staygone.ledger.Ledger;
import dev.staygone.registry.SourceConfig;
import dev.staygone.spi.Problem;
import java.nio.file.Files;
import java.time.Clock;

/** Runs {@code doctor} over everything that a config names. */
public final class DoctorChecks {
  private DoctorChecks() {}

  /** For an installation that is open. */
  public static Checkup of(Config config, Ledger ledger) {
    return run(config, new Doctor(ledger, null));
  }

  /** Opens the ledger only if there is one, and closes the config's connectors. */
  public static Checkup standalone(Config config, Clock clock) {
    try {
      if (config.ledger() instanceof LedgerLocation.Sqlite sqlite
          && Files.notExists(sqlite.file())) {
        return run(config, new Doctor(null, null));
      }
      Ledger ledger;
      try {
        ledger = Ledgers.openExisting(config.ledger().open(), config.hashKeyFile(), clock);
      } catch (Problem problem) {
        return run(config, new Doctor(null, problem.isNotFound() ? null : problem));
      }
      try (ledger) {
        return of(config, ledger);
      }
    } finally {
      Installation.closeConnectors(config);
    }
  }

  private static Checkup run(Config config, Doctor doctor) {
    config
        .sources()
        .forEach(
            (name, source) -> {
              if (source instanceof SourceConfig.Pulled pulled) {
                doctor.pulled(name, pulled.pull());
              } else {
                doctor.pushed(name);
              }
            });
    config.sinks().forEach(doctor::sink);
    config.foreignSinks().forEach((name, sink) -> doctor.foreign(name, sink.store()));
    config.alerting().pagers().forEach(doctor::pager);
    return doctor.report();
  }
}
