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

/** What the stores hold a source's proof back by. */
final class StoreProofLimits {
  private StoreProofLimits() {}

  static List<ProofLimit> of(
      RegisteredSource source, ReadTransaction transaction, Delivery delivery) {
    Instant now = source.ledger().ledger().now();
    List<ProofLimit> bounds = new ArrayList<>();
    List<SourceCatalog.SinkEntry> stores = transaction.catalog().sinks();
    for (RegisteredSink to : delivery.sinks()) {
      if (stores.stream().noneMatch(store -> store.id() == to.id())) {
        var lost =
            new Advice(
                "The ledger was restored from before sink '"
                    + to.name()
                    + "' was added, which now gets no deletions.",
                "Start this process again.");
        bounds.add(
            new ProofLimit(
                Collections.min(List.of(transaction.state().addedAt(), now)),
                BreachCause.LOST_HISTORY,
                lost,
                ProofLimit.Doubt.NEEDS_PERSON));
      }
    }
    for (SourceCatalog.SinkEntry store : stores) {
      Optional<RegisteredSink> sink =
          delivery.sinks().stream().filter(to -> to.id() == store.id()).findFirst();
      if (sink.isPresent()) {
        undelivered(source, transaction, store, now).ifPresent(bounds::add);
        if (sink.get().sink().inventory().isPresent()) {
          unaudited(source, transaction, store, now).ifPresent(bounds::add);
        }
        if (store.retired()) {
          bounds.add(
              new ProofLimit(
                  now,
                  BreachCause.STORE_LEFT,
                  new Advice(
                      store.subject() + " was retired while this process had it in its config.",
                      "Start this process again."),
                  ProofLimit.Doubt.NEEDS_PERSON));
        }
      } else if (store.leftAt() != null) {
        departed(source, transaction, store, now).ifPresent(bounds::add);
      } else if (store.isTracked()) {
        // A process with a newer config has it, or a restored ledger has forgotten that it left.
        undelivered(source, transaction, store, now).ifPresent(bounds::add);
        if (AuditLog.in(transaction).proof(store.id()).demanded()) {
          unaudited(source, transaction, store, now).ifPresent(bounds::add);
        }
      }
    }
    transaction
        .state()
        .pause()
        .filter(pause -> pause.condition() == Pause.Condition.LOST_HISTORY)
        .ifPresent(
            pause ->
                bounds.add(
                    new ProofLimit(
                        pause.since(),
                        BreachCause.LOST_HISTORY,
                        new Advice(pause.summary(source.name()), pause.nextStep(source.name())),
                        ProofLimit.Doubt.UNPROVEN)));
    return bounds;
  }

  private static Optional<ProofLimit> undelivered(
      RegisteredSource source,
      ReadTransaction transaction,
      SourceCatalog.SinkEntry store,
      Instant now) {
    Optional<Instant> edit =
        transaction
            .outbox()
            .oldestStale(store.id())
            .filter(since -> since.plus(Delivery.staleTextLimit(transaction)).isBefore(now));
    return Stream.concat(transaction.outbox().oldestUrgent(store.id()).stream(), edit.stream())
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
      RegisteredSource source,
      ReadTransaction transaction,
      SourceCatalog.SinkEntry store,
      Instant now) {
    AuditAge age = AuditAge.read(source, transaction, store);
    // One that was due for an audit may hold anything since its last.
    Instant clean =
        age.standing().demanded() ? age.since() : requireNonNullElse(age.standing().cleanAt(), now);
    return DetachedStore.since(transaction, store)
        .map(
            since ->
                new ProofLimit(
                    Collections.min(List.of(since, now, clean)),
                    BreachCause.STORE_LEFT,
                    DetachedStore.advice(store),
                    age.standing().exposed()
                        ? ProofLimit.Doubt.NEEDS_PERSON
                        : ProofLimit.Doubt.NONE));
  }

  /**
   * An audit that is on time holds nothing back: whatever came into the store since is still within
   * the window.
   */
  private static Optional<ProofLimit> unaudited(
      RegisteredSource source,
      ReadTransaction transaction,
      SourceCatalog.SinkEntry store,
      Instant now) {
    AuditAge age = AuditAge.read(source, transaction, store);
    AuditLog.Proof audits = age.standing();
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
