package dev.staygone.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.staygone.audit.tables.Adoptions;
import dev.staygone.audit.tables.DelayedRemovals;
import dev.staygone.deliver.Delivery;
import dev.staygone.engine.Service;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Cooldown;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The service's job for one adopted store. Each run reads the whole store, so it rests in between.
 */
public final class AdoptedStoreJob implements Runnable {
  private static final int REST_FACTOR = 10;
  private static final Duration SHORTEST_REST = Duration.ofSeconds(2);
  private static final Duration SHORTEST_RETRY = Duration.ofMinutes(1);

  private final AdoptedStore store;
  private final SourceLedger source;
  private final Duration cadence;
  private final Service.Log log;
  private final Cooldown rest = new Cooldown();
  private final GuardWatch guard;
  private boolean hasRun;
  private @Nullable Advice lastProblem;

  /** Runs more often than {@code every} if the source's window needs that. */
  public AdoptedStoreJob(AdoptedStore store, Duration every, Service.Log log) {
    this.store = store;
    this.source = store.source().ledger();
    this.cadence =
        Collections.min(
            List.of(every, store.source().window().longestCadence(Duration.ZERO).dividedBy(2)));
    this.log = log;
    this.guard = new GuardWatch(store);
  }

  @Override
  public void run() {
    Instant began = source.ledger().now();
    tendGuard(began);
    if (!rest.isOver(began)) {
      return;
    }
    int id = store.entry().id();
    // The first run is always due, since the sink's settings may have changed.
    if (!source.read(tx -> store.isReady(tx) && (!hasRun || isDue(tx, id, began)))) {
      return;
    }
    Delivery.SinkReport report = store.clean(GuardWatch.QUIET);
    hasRun = true;
    Advice problem = report.problem();
    Instant ended = source.ledger().now();
    Duration wanted =
        Collections.max(
            List.of(
                problem == null ? SHORTEST_REST : SHORTEST_RETRY,
                Duration.between(began, ended).multipliedBy(REST_FACTOR)));
    rest.start(ended, Collections.min(List.of(wanted, cadence.dividedBy(4))));
    if (report.delivered() > 0) {
      log.info(
          "Removed the ghost or stale rows of %d records from sink '%s'."
              .formatted(report.delivered(), store.name()));
    }
    if (problem != null && !problem.equals(lastProblem)) {
      log.warn("Sink '" + store.name() + "': " + problem.cause() + " " + problem.nextStep());
    }
    lastProblem = problem;
  }

  /** A failure makes a run due, which reports it and still removes ghosts. */
  private void tendGuard(Instant now) {
    try {
      hasRun &= !guard.tendIfDue(now);
    } catch (Problem failure) {
      if (Thread.currentThread().isInterrupted()) {
        throw failure;
      }
      guard.backOff(now);
      hasRun = false;
    }
  }

  private boolean isDue(ReadTransaction tx, int id, Instant now) {
    Adoptions.State state = Adoptions.in(tx).find(id).orElse(null);
    Instant ran = state == null ? null : state.ranAt();
    if (state == null || ran == null) {
      return true;
    }
    Duration wait =
        Collections.max(
            List.of(
                requireNonNull(store.sink().staleGrace()),
                tx.isPulled()
                    ? Duration.ZERO
                    : requireNonNullElse(source.policy().maxStaleness(), Duration.ZERO)));
    return state.failure() != null
        || state.counter() != tx.state().counter()
        || Cooldown.hasPassed(ran, cadence, now)
        || (!wait.isZero()
            && DelayedRemovals.in(tx).anySeenBetween(id, ran.minus(wait), now.minus(wait)))
        || couldProveMore(tx, state.checked());
  }

  /** The ledger's proof also advances without its counter, as when another sink catches up. */
  private boolean couldProveMore(ReadTransaction tx, @Nullable Instant checked) {
    Instant proof = store.ledgerProof(tx);
    // A pushed source's proof is the present, and so is always later.
    return proof != null
        && (checked == null
            || tx.state().steppedSince(checked)
            || proof.isAfter(tx.isPulled() ? checked : checked.plus(cadence)));
  }
}
