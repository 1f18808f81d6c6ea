package dev.staygone.window;

import static java.util.Objects.requireNonNull;

import dev.staygone.alert.Alerts;
import dev.staygone.deliver.Delivery;
import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.registry.Window;
import dev.staygone.spi.Advice;
import dev.staygone.spi.internal.Units;
import dev.staygone.sync.FeedTrust;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Checks every window, and raises or resolves its alerts. */
public final class WindowMonitor {
  public static final String LOCK = "watch";

  private static final List<Alerts.Kind> KINDS =
      List.of(
          Alerts.Kind.AT_RISK,
          Alerts.Kind.BREACH,
          Alerts.Kind.OVERRUN,
          Alerts.Kind.RETURNED,
          Alerts.Kind.GUARD,
          Alerts.Kind.ERASURE_AT_RISK,
          Alerts.Kind.ERASURE_BREACH);

  private final Ledger ledger;
  private final SourceRegistry registry;
  private final Delivery delivery;

  public WindowMonitor(Ledger ledger, SourceRegistry registry, Delivery delivery) {
    this.ledger = ledger;
    this.registry = registry;
    this.delivery = delivery;
  }

  /** Returns whether every window is met. */
  public boolean check() {
    // Under a lock, so that an older check never overrides a newer one.
    return ledger
        .locks()
        .holding(
            LOCK,
            () -> {
              List<Alerts.Alert> open =
                  ledger.read(shared -> Alerts.in(shared).unclosed()).stream()
                      .filter(alert -> alert.resolvedAt() == null)
                      .toList();
              Map<Alerts.Topic, Advice> wanted = new LinkedHashMap<>();
              boolean met = readErasures(wanted);
              for (RegisteredSource source : registry.withDeparted()) {
                source.ledger().noteTime();
                if (source instanceof RegisteredSource.Pushed) {
                  source.ledger().completeJournal();
                }
                met &= source.ledger().read(tx -> read(source, tx, wanted));
              }
              for (Alerts.Alert alert : open) {
                if (KINDS.contains(alert.topic().kind()) && !wanted.containsKey(alert.topic())) {
                  change(alerts -> alerts.resolve(alert.topic(), ledger.now()));
                }
                wanted.remove(alert.topic(), new Advice(alert.summary(), alert.nextStep()));
              }
              wanted.forEach(
                  (topic, advice) ->
                      change(
                          alerts ->
                              alerts.raise(
                                  topic, advice.cause(), advice.nextStep(), ledger.now())));
              return met;
            });
  }

  private boolean read(
      RegisteredSource source, ReadTransaction tx, Map<Alerts.Topic, Advice> wanted) {
    Proof proof = Proof.read(source, tx, delivery);
    Window window = source.window();
    String name = source.name();
    for (GuardRegistry.Entry guard : GuardRegistry.in(tx).all()) {
      Advice fault = guard.fault();
      if (fault != null) {
        wanted.put(new Alerts.Topic(Alerts.Kind.GUARD, name, guard.sink()), fault);
      }
    }
    long returned =
        source instanceof RegisteredSource.Pulled
            ? tx.holds().count() - tx.holds().countGuarded()
            : 0;
    if (returned > 0) {
      wanted.put(
          new Alerts.Topic(Alerts.Kind.RETURNED, name, ""),
          new Advice(
              "Source '%s' has %d records again that were deleted, or whose subject was erased. They are held, and no one finds them."
                  .formatted(name, returned),
              "Approve or dismiss them: staygone review list --source " + name));
    }
    // After a backward clock step the true age is unknown, and may already exceed the window.
    if (proof.late() || (proof.provenAsOf() == null && tx.state().steppedSince(proof.since()))) {
      Advice why = ProofDiagnosis.of(source, tx, proof, delivery).orElseThrow();
      String facts =
          "its deletion window of %s: %s. %s"
              .formatted(
                  Units.format(window.limit()),
                  proof.provenAsOf() == null
                      ? "it is not proven"
                      : "it is proven only as of " + proof.since().truncatedTo(ChronoUnit.SECONDS),
                  why.cause());
      wanted.put(
          new Alerts.Topic(Alerts.Kind.AT_RISK, name, ""),
          new Advice("Source '" + name + "' is at risk of missing " + facts, why.nextStep()));
      if (proof.state() == Proof.State.BREACHED) {
        wanted.put(
            new Alerts.Topic(Alerts.Kind.BREACH, name, ""),
            new Advice("Source '" + name + "' has breached " + facts, why.nextStep()));
      }
    }
    if (source instanceof RegisteredSource.Pulled pulled) {
      overrun(pulled, tx, proof.run())
          .ifPresent(advice -> wanted.put(new Alerts.Topic(Alerts.Kind.OVERRUN, name, ""), advice));
    }
    return proof.state() == Proof.State.MET;
  }

  /** Says so if the measured run no longer fits the window at the configured cadence. */
  private Optional<Advice> overrun(
      RegisteredSource.Pulled source, ReadTransaction tx, Duration run) {
    Window window = source.window();
    String name = source.name();
    boolean restsOnFeed = FeedTrust.holds(source.pull(), tx, ledger.now());
    Duration every =
        restsOnFeed
            ? requireNonNull(source.pull().feedSettings()).every()
            : source.pull().cadence();
    if (window.fits(every, run)) {
      return Optional.empty();
    }
    return Optional.of(
        restsOnFeed
            ? new Advice(
                "The feed of source '%s' takes too long to read every %s: %s."
                    .formatted(name, Units.format(every), window.arithmetic(run)),
                "Lower feed_every or widen the window.")
            : new Advice(
                "Source '%s' takes too long to reconcile every %s: %s."
                    .formatted(name, Units.format(every), window.arithmetic(run)),
                "Lower reconcile.every or widen the window. To price it, run: staygone plan "
                    + name));
  }

  private boolean readErasures(Map<Alerts.Topic, Advice> wanted) {
    ErasureStatus erasures = ErasureStatus.read(ledger, registry.erasureWindow());
    Advice why = erasures.advice();
    if (erasures.window() == Proof.State.MET || why == null) {
      return true;
    }
    String facts = " its window of " + Units.format(erasures.erasureWindow()) + ". " + why.cause();
    wanted.put(
        new Alerts.Topic(Alerts.Kind.ERASURE_AT_RISK, "erasure", ""),
        new Advice("An erasure has used half of" + facts, why.nextStep()));
    if (erasures.window() == Proof.State.BREACHED) {
      wanted.put(
          new Alerts.Topic(Alerts.Kind.ERASURE_BREACH, "erasure", ""),
          new Advice("An erasure has breached" + facts, why.nextStep()));
    }
    return false;
  }

  private void change(Consumer<Alerts.Writer> work) {
    ledger.write(
        shared -> {
          work.accept(Alerts.in(shared));
          return true;
        });
  }
}
