package dev.staygone.guard;

import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Names one guard, and finds its objects in its database.
 *
 * @param sink empty for a guard on the source's own table
 * @param location a keyed hash of where the table is
 */
record GuardSite(SourceLedger source, String sink, Hash location, String label) {
  Optional<GuardRegistry.Entry> registered() {
    return source.read(tx -> GuardRegistry.in(tx).find(sink));
  }

  private Optional<GuardHome> registeredHome(GuardDatabase database) {
    return registered()
        .filter(entry -> entry.location().equals(location))
        .map(entry -> new GuardHome(entry.schema(), entry.prefix()))
        .filter(home -> database.transaction(home::exists));
  }

  /** Finds a registered guard even if its table is gone. */
  Optional<GuardHome> home(GuardDatabase database) {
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

  Optional<GuardHome> home(GuardDatabase database, GuardedTable described) {
    return database
        .<Optional<GuardHome>>transaction(sql -> GuardHome.find(sql, described, label))
        .or(() -> registeredHome(database));
  }

  GuardHome homeOrNew(GuardDatabase database, GuardedTable described) {
    return home(database, described)
        .orElseGet(() -> database.transaction(sql -> GuardHome.choose(sql, described, label)));
  }

  String arguments() {
    return Guard.arguments(source, sink);
  }

  String subject() {
    return "The guard of source '"
        + source.name()
        + "'"
        + (sink.isEmpty() ? "" : " on sink '" + sink + "'");
  }

  @Nullable String sinkOrNull() {
    return sink.isEmpty() ? null : sink;
  }
}
