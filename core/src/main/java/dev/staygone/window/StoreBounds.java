package dev.staygone.window;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.Departure;
import dev.staygone.deliver.Destination;
import dev.staygone.ledger.AuditLog;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Catalog;
import dev.staygone.ledger.Pause;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the stores hold a source's proof back by. */
final class StoreBounds {
  private StoreBounds() {}

  static List<Bound> of(Mirror mirror, Tables tables, Delivery delivery) {
    Instant now = mirror.ledger().ledger().now();
    List<Bound> bounds = new ArrayList<>();
    List<Catalog.SinkEntry> stores = tables.catalog().sinks();
    for (Destination to : delivery.destinations()) {
      if (stores.stream().noneMatch(store -> store.id() == to.id())) {
        var lost =
            new Advice(
                "The ledger was restored from before sink '"
                    + to.name()
                    + "' was added, which now gets no deletions.",
                "Start this process again.");
        bounds.add(
            new Bound(
                Collections.min(List.of(tables.state().addedAt(), now)),
                BreachCause.LOST_HISTORY,
                lost,
                Bound.Doubt.NEEDS_PERSON));
      }
    }
    for (Catalog.SinkEntry store : stores) {
      Optional<Destination> sink =
          delivery.destinations().stream().filter(to -> to.id() == store.id()).findFirst();
      if (sink.isPresent()) {
        undelivered(mirror, tables, store, now).ifPresent(bounds::add);
        if (sink.get().sink().inventory().isPresent()) {
          unaudited(mirror, tables, store, now).ifPresent(bounds::add);
        }
        if (store.retired()) {
          bounds.add(
              new Bound(
                  now,
                  BreachCause.STORE_LEFT,
                  new Advice(
                      store.subject() + " was retired while this process had it in its config.",
                      "Start this process again."),
                  Bound.Doubt.NEEDS_PERSON));
        }
      } else if (store.leftAt() != null) {
        departed(mirror, tables, store, now).ifPresent(bounds::add);
      } else if (store.isTracked()) {
        // A process with a newer config has it, or a restored ledger has forgotten that it left.
        undelivered(mirror, tables, store, now).ifPresent(bounds::add);
        if (tables.audits().standing(store.id()).demanded()) {
          unaudited(mirror, tables, store, now).ifPresent(bounds::add);
        }
      }
    }
    tables
        .state()
        .pause()
        .filter(pause -> pause.condition() == Pause.Condition.LOST_HISTORY)
        .ifPresent(
            pause ->
                bounds.add(
                    new Bound(
                        pause.since(),
                        BreachCause.LOST_HISTORY,
                        new Advice(pause.summary(mirror.name()), pause.nextStep(mirror.name())),
                        Bound.Doubt.UNPROVEN)));
    return bounds;
  }

  private static Optional<Bound> undelivered(
      Mirror mirror, Tables tables, Catalog.SinkEntry store, Instant now) {
    Optional<Instant> edit =
        tables
            .outbox()
            .oldestStale(store.id())
            .filter(since -> since.plus(Delivery.patience(tables)).isBefore(now));
    return Stream.concat(tables.outbox().oldestUrgent(store.id()).stream(), edit.stream())
        .min(Comparator.naturalOrder())
        .map(
            since ->
                new Bound(
                    since,
                    BreachCause.UNDELIVERED,
                    new Advice(
                        "Deletions have not reached sink '" + store.name() + "'.",
                        "Bring the sink back, then run: staygone sync " + mirror.name())));
  }

  private static Optional<Bound> departed(
      Mirror mirror, Tables tables, Catalog.SinkEntry store, Instant now) {
    AuditAge age = AuditAge.read(mirror, tables, store);
    // One that was due for an audit may hold anything since its last.
    Instant clean =
        age.standing().demanded() ? age.since() : requireNonNullElse(age.standing().cleanAt(), now);
    return Departure.since(tables, store)
        .map(
            since ->
                new Bound(
                    Collections.min(List.of(since, now, clean)),
                    BreachCause.STORE_LEFT,
                    Departure.advice(store),
                    age.standing().exposed() ? Bound.Doubt.NEEDS_PERSON : Bound.Doubt.NONE));
  }

  /**
   * An audit that is on time holds nothing back: whatever came into the store since is still within
   * the window.
   */
  private static Optional<Bound> unaudited(
      Mirror mirror, Tables tables, Catalog.SinkEntry store, Instant now) {
    AuditAge age = AuditAge.read(mirror, tables, store);
    AuditLog.Standing audits = age.standing();
    if (!age.isLate(now) && !audits.demanded() && !audits.exposed()) {
      return Optional.empty();
    }
    String cause =
        audits.exposed()
            ? "Sink '%s' serves what it should not, and the repair has not held."
            : audits.demanded()
                ? "Sink '%s' may hold what was deleted, and has not been audited since that became possible."
                : "No audit has found sink '%s' clean recently enough.";
    String audit = "staygone audit " + mirror.name() + " --sink " + store.name() + " --fix";
    Advice advice =
        audits.failure() == null
            ? new Advice(
                cause.formatted(store.name()), "Keep 'staygone serve' running, or run: " + audit)
            : new Advice(
                cause.formatted(store.name()) + " " + audits.failure(),
                "Mend the sink, then run: " + audit);
    return Optional.of(
        new Bound(
            Collections.min(List.of(age.since(), now)),
            BreachCause.UNAUDITED,
            advice,
            audits.exposed()
                ? Bound.Doubt.NEEDS_PERSON
                : audits.demanded() ? Bound.Doubt.UNPROVEN : Bound.Doubt.NONE));
  }
}
