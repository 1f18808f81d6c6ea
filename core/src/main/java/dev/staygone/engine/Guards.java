package dev.staygone.engine;

import dev.staygone.guard.Guard;
import dev.staygone.guard.IndexGuard;
import dev.staygone.guard.TableGuard;
import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the guards of an installation.
 *
 * @param onAdopted one for each adopted store that can have one, whether or not it is installed
 */
public record Guards(Engine engine, List<Guard> onAdopted) {
  /**
   * The guard that these names mean, unless the config has no such table. A null sink means the
   * source's own.
   */
  public Optional<Guard> find(RegisteredSource source, @Nullable String sink) {
    return sink == null
        ? TableGuard.of(source)
        : Stream.concat(onAdopted.stream(), onManaged())
            .filter(
                guard -> guard.source().id() == source.ledger().id() && guard.sink().equals(sink))
            .findFirst();
  }

  /**
   * The guards that the config asks for or that are installed, as far as the config can reach them.
   */
  public List<Guard> expected() {
    return Stream.of(
            engine.sources().all().stream()
                .flatMap(source -> TableGuard.expectedOn(source).stream()),
            onAdopted.stream().filter(Guard::isInstalled),
            onManaged().filter(Guard::isRegistered))
        .flatMap(guards -> guards)
        .toList();
  }

  /**
   * Reads the guards on managed sinks, and gives a fault to each guard whose sink has left the
   * config, since nothing would release what it holds. An adopted store's runs read its guard.
   */
  public void readThoseOnSinks(Consumer<Advice> warnings) {
    for (Guard guard : onManaged().filter(Guard::isRegistered).toList()) {
      try {
        guard.read().forEach(warnings);
      } catch (Problem outage) {
        if (Thread.currentThread().isInterrupted()) {
          throw outage;
        }
        warnings.accept(Advice.of(outage));
      }
    }
    for (RegisteredSource source : engine.sources().withDeparted()) {
      SourceLedger ledger = source.ledger();
      for (GuardRegistry.Entry entry : ledger.read(tx -> GuardRegistry.in(tx).all())) {
        if (!entry.sink().isEmpty()
            && entry.fault() == null
            && find(source, entry.sink()).isEmpty()) {
          var fault =
              new Advice(
                  "The guard of source '%s' on sink '%s' is out of reach: the config no longer manages or adopts that sink."
                      .formatted(source.name(), entry.sink()),
                  "Put the sink back as it was. If the guard is not wanted, then run: staygone guard remove "
                      + Guard.arguments(ledger, entry.sink()));
          ledger.update(tx -> GuardRegistry.in(tx).save(entry.withFault(fault, tx.now())));
        }
      }
    }
  }

  private Stream<Guard> onManaged() {
    return engine.delivery().sinks().stream()
        .flatMap(
            to ->
                engine.sources().withDeparted().stream()
                    .flatMap(
                        source ->
                            IndexGuard.onManaged(source.ledger(), to.name(), to.sink()).stream()));
  }
}
