package dev.staygone.window;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.audit.tables.AuditLog;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.DetachedStore;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Pause;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the {@link ProofLimit}s that come from stores: undelivered deletions, late audits and
 * removed sinks.
 */
final class StoreProofLimits {
  private StoreProofLimits() {}

  static List<ProofLimit> of(RegisteredSource source, ReadTransaction tx, Delivery delivery) {
    Instant now = source.ledger().ledger().now();
    List<ProofLimit> limits = new ArrayList<>();
    List<SourceCatalog.SinkEntry> stores = tx.catalog().sinks();
    for (RegisteredSink to : delivery.sinks()) {
      if (stores.stream().noneMatch(store -> store.id() == to.id())) {
        var lost =
            new Advice(
                "The ledger was restored from before sink '"
                    + to.name()
                    + "' was added, which now gets no deletions.",
                "Start this process again.");
        limits.add(
            new ProofLimit(
                Collections.min(List.of(tx.state().addedAt(), now)),
                BreachCause.LOST_HISTORY,
                lost,
                ProofLimit.Doubt.NEEDS_PERSON));
      }
    }
    for (SourceCatalog.SinkEntry store : stores) {
      Optional<RegisteredSink> sink =
          delivery.sinks().stream().filter(to -> to.id() == store.id()).findFirst();
      if (sink.isPresent()) {
        undelivered(source, tx, store, now).ifPresent(limits::add);
        if (sink.get().sink().inventory().isPresent()) {
          unaudited(source, tx, store, now).ifPresent(limits::add);
        }
        if (store.retired()) {
          limits.add(
              new ProofLimit(
                  now,
                  BreachCause.STORE_LEFT,
                  new Advice(
                      store.subject() + " was retired while this process had it in its config.",
                      "Start this process again."),
                  ProofLimit.Doubt.NEEDS_PERSON));
        }
      } else if (store.leftAt() != null) {
        departed(source, tx, store, now).ifPresent(limits::add);
      } else if (store.isTracked()) {
        // The store is not in this config. Either a newer config has it, or a restored ledger has
        // forgotten its removal.
        undelivered(source, tx, store, now).ifPresent(limits::add);
        if (AuditLog.in(tx).proof(store.id()).demanded()) {
          unaudited(source, tx, store, now).ifPresent(limits::add);
        }
      }
    }
    tx.state()
        .pause()
        .filter(pause -> pause.condition() == Pause.Condition.LOST_HISTORY)
        .ifPresent(
            pause ->
                limits.add(
                    new ProofLimit(
                        pause.since(),
                        BreachCause.LOST_HISTORY,
                        new Advice(pause.summary(source.name()), pause.nextStep(source.name())),
                        ProofLimit.Doubt.UNPROVEN)));
    return limits;
  }

  private static Optional<ProofLimit> undelivered(
      RegisteredSource source, ReadTransaction tx, SourceCatalog.SinkEntry store, Instant now) {
    Optional<Instant> edit =
        tx.outbox()
            .oldestStale(store.id())
            .filter(since -> since.plus(Delivery.staleTextLimit(tx)).isBefore(now));
    return Stream.concat(tx.outbox().oldestUrgent(store.id()).stream(), edit.stream())
        .min(Comparator.naturalOrder())
        .map(
            since ->
                new ProofLimit(
                    since,
                    BreachCause.UNDELIVERED,
                    new Advice(
                        "Deletions have not reached sink '" + store.name() + "'.",
                        "Bring the sink back, then run: staygone sync " + source.name())));
  }

  private static Optional<ProofLimit> departed(
      RegisteredSource source, ReadTransaction tx, SourceCatalog.SinkEntry store, Instant now) {
    AuditAge age = AuditAge.read(source, tx, store);
    // A store that was due for an audit is known to be clean only as of its last one.
    Instant clean =
        age.proof().demanded() ? age.since() : requireNonNullElse(age.proof().cleanAt(), now);
    return DetachedStore.since(tx, store)
        .map(
            since ->
                new ProofLimit(
                    Collections.min(List.of(since, now, clean)),
                    BreachCause.STORE_LEFT,
                    DetachedStore.advice(store),
                    age.proof().exposed() ? ProofLimit.Doubt.NEEDS_PERSON : ProofLimit.Doubt.NONE));
  }

  /**
   * An audit that is on time sets no limit: whatever entered the store since is still within the
   * window.
   */
  private static Optional<ProofLimit> unaudited(
      RegisteredSource source, ReadTransaction tx, SourceCatalog.SinkEntry store, Instant now) {
    AuditAge age = AuditAge.read(source, tx, store);
    AuditLog.Proof audits = age.proof();
    if (!age.isLate(now) && !audits.demanded() && !audits.exposed()) {
      return Optional.empty();
    }
    String cause =
        audits.exposed()
            ? "Sink '%s' serves what it should not, and the repair has not held."
            : audits.demanded()
                ? "Sink '%s' may hold what was deleted, and has not been audited since that became possible."
                : "No audit has found sink '%s' clean recently enough.";
    String audit = "staygone audit " + source.name() + " --sink " + store.name() + " --fix";
    Advice advice =
        audits.failure() == null
            ? new Advice(
                cause.formatted(store.name()), "Keep 'staygone serve' running, or run: " + audit)
            : new Advice(
                cause.formatted(store.name()) + " " + audits.failure(),
                "Mend the sink, then run: " + audit);
    return Optional.of(
        new ProofLimit(
            Collections.min(List.of(age.since(), now)),
            BreachCause.UNAUDITED,
            advice,
            audits.exposed()
                ? ProofLimit.Doubt.NEEDS_PERSON
                : audits.demanded() ? ProofLimit.Doubt.UNPROVEN : ProofLimit.Doubt.NONE));
  }
}
