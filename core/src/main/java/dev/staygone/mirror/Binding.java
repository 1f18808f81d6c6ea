package dev.staygone.mirror;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Renames;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Matches a config's sources with the ledger's, and notes what each one now promises. */
final class Binding {
  private Binding() {}

  static Mirrors bind(Ledger ledger, Map<String, SourceConfig> sources, Duration erasureWindow) {
    Map<String, Source.Identity> identities = new LinkedHashMap<>();
    Map<String, String> earlierNames = new LinkedHashMap<>();
    sources.forEach(
        (name, source) -> {
          if (source instanceof SourceConfig.Pulled pulled) {
            identities.put(name, pulled.pull().source().identity());
          } else if (source instanceof SourceConfig.Pushed pushed && pushed.renamedFrom() != null) {
            earlierNames.put(name, pushed.renamedFrom());
          }
        });
    Renames.follow(ledger, sources.keySet(), identities, earlierNames);
    List<Mirror> all = new ArrayList<>();
    sources.forEach((name, source) -> all.add(bind(ledger, name, source)));
    all.forEach(Binding::notePresent);
    List<Mirror.Departed> departed =
        ledger.sources().stream()
            .filter(source -> source.wasConfigured() && !sources.containsKey(source.name()))
            .map(Binding::noteDeparted)
            .toList();
    return new Mirrors(List.copyOf(all), departed, erasureWindow);
  }

  private static Mirror bind(Ledger ledger, String name, SourceConfig source) {
    if (source instanceof SourceConfig.Pulled pulled) {
      SourceLedger part = ledger.source(name, pulled.policy(), pulled.pull().source().identity());
      return new Mirror.Pulled(
          pulled.type(), part, pulled.window(), pulled.pull(), pulled.syncEvery());
    }
    SourceConfig.Pushed pushed = (SourceConfig.Pushed) source;
    return new Mirror.Pushed(
        ledger.source(name, false, pushed.policy()), pushed.window(), pushed.recreateWriters());
  }

  private static void notePresent(Mirror mirror) {
    Duration window = mirror.window().limit();
    boolean rotates = mirror instanceof Mirror.Pulled pulled && pulled.provesByRotation();
    if (mirror
        .ledger()
        .read(
            tables ->
                !tables.windows().has(window, rotates) || tables.windows().leftAt().isPresent())) {
      mirror
          .ledger()
          .update(
              tx -> {
                Retirement.endAbsence(tx);
                tx.windows().add(tx, window, rotates);
              });
    }
    mirror.ledger().noteSubjectField();
    Duration purgeAfter = mirror.ledger().policy().purgeAfter();
    if (!mirror
        .ledger()
        .read(tables -> tables.windows().purgeAfter())
        .equals(Optional.of(purgeAfter))) {
      mirror.ledger().update(tx -> tx.windows().setPurgeAfter(purgeAfter));
    }
  }

  private static Mirror.Departed noteDeparted(SourceLedger source) {
    Duration window =
        source.read(tables -> tables.windows().all()).stream()
            .flatMap(entry -> Stream.ofNullable(entry.window()))
            .reduce((earlier, later) -> later)
            .orElse(Window.DEFAULT.limit());
    if (source.read(tables -> tables.windows().isConfigured())) {
      source.update(
          tx -> {
            if (tx.state().live() > 0) {
              tx.windows().setLeftAt(tx.now());
            } else {
              Retirement.close(tx, source.name());
            }
          });
    }
    return new Mirror.Departed(source.asLastConfigured(), Window.of(window));
  }
}
