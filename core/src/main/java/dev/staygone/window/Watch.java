package dev.staygone.window;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.Alerts;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Mirrors;
import dev.staygone.mirror.Window;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Units;
import dev.staygone.sync.FeedTrust;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Raises and resolves the pages that the window clock calls for. */
public final class Watch {
  public static final String LOCK = "watch";

  private static final List<Alerts.Kind> KINDS =
      List.of(
          Alerts.Kind.AT_RISK,
          Alerts.Kind.BREACH,
          Alerts.Kind.OVERRUN,
          Alerts.Kind.RETURNED,
          Alerts.Kind.ERASURE_AT_RISK,
          Alerts.Kind.ERASURE_BREACH);

  private final Ledger ledger;
  private final Mirrors mirrors;
  private final Delivery delivery;

  public Watch(Ledger ledger, Mirrors mirrors, Delivery delivery) {
    this.ledger = ledger;
    this.mirrors = mirrors;
    this.delivery = delivery;
  }

  /** Returns whether every window is met. */
  public boolean check() {
    // Under a lock, so that an older reading never overrules a newer one.
    return ledger
        .locks()
        .holding(
            LOCK,
            () -> {
              List<Alerts.Alert> open =
                  ledger.read(shared -> shared.alerts().unclosed()).stream()
                      .filter(alert -> alert.resolvedAt() == null)
                      .toList();
              Map<Alerts.Topic, Advice> wanted = new LinkedHashMap<>();
              boolean met = readErasures(wanted);
              for (Mirror mirror : mirrors.withDeparted()) {
                mirror.ledger().noteTime();
                if (mirror instanceof Mirror.Pushed) {
                  mirror.ledger().completeJournal();
                }
                met &= mirror.ledger().read(tables -> read(mirror, tables, wanted));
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

  private boolean read(Mirror mirror, Tables tables, Map<Alerts.Topic, Advice> wanted) {
    Proof proof = Proof.read(mirror, tables, delivery);
    Window window = mirror.window();
    String name = mirror.name();
    if (mirror instanceof Mirror.Pulled && tables.holds().count() > 0) {
      wanted.put(
          new Alerts.Topic(Alerts.Kind.RETURNED, name, ""),
          new Advice(
              "Source '%s' has %d records again that were deleted, or whose subject was erased. They are held, and no one finds them."
                  .formatted(name, tables.holds().count()),
              "Approve or dismiss them: staygone review list --source " + name));
    }
    // After a step back of the clock the true age is unknown, and may be past the window already.
    if (proof.late()
        || (proof.provenAsOf() == null && tables.state().steppedSince(proof.since()))) {
      Advice why = Diagnosis.of(mirror, tables, proof, delivery).orElseThrow();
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
    if (mirror instanceof Mirror.Pulled pulled
        && FeedTrust.holds(pulled.pull(), tables, ledger.now())) {
      Duration every = requireNonNull(pulled.pull().feeding()).every();
      if (!window.fits(every, proof.run())) {
        wanted.put(
            new Alerts.Topic(Alerts.Kind.OVERRUN, name, ""),
            new Advice(
                "The feed of source '%s' takes too long to read every %s: %s."
                    .formatted(name, Units.format(every), window.arithmetic(proof.run())),
                "Lower feed_every or widen the window."));
      }
    } else if (mirror instanceof Mirror.Pulled pulled
        && !window.fits(pulled.pull().cadence(), proof.run())) {
      wanted.put(
          new Alerts.Topic(Alerts.Kind.OVERRUN, name, ""),
          new Advice(
              "Source '%s' takes too long to reconcile every %s: %s."
                  .formatted(
                      name, Units.format(pulled.pull().cadence()), window.arithmetic(proof.run())),
              "Lower reconcile.every or widen the window. To price it, run: staygone plan "
                  + name));
    }
    return proof.state() == Proof.State.MET;
  }

  private boolean readErasures(Map<Alerts.Topic, Advice> wanted) {
    ErasureStatus erasures = ErasureStatus.read(ledger, mirrors.erasureWindow());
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

  private void change(Consumer<Alerts> work) {
    ledger.write(
        shared -> {
          work.accept(shared.alerts());
          return true;
        });
  }
}
