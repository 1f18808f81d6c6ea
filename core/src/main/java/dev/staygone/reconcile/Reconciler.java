package dev.staygone.reconcile;

import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.LocalFiles;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Pass;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceLock;
import dev.staygone.ledger.Transaction;
import dev.staygone.spill.Spill;
import dev.staygone.sync.Run;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs one reconciliation pass. A source has one at a time, across all processes. */
public final class Reconciler {
  private final Run run;
  private final SourceLedger ledger;
  private final Runnable afterDeletions;

  /** The callback lets deletions and pages go out ahead of a long fetch. */
  public Reconciler(Run run, Runnable afterDeletions) {
    this.run = run;
    this.ledger = run.ledger();
    this.afterDeletions = afterDeletions;
  }

  /** Reconciles every bucket from a fresh listing, after any pass that is running. */
  public Optional<PassReport> everything() {
    return ledger.ledger().locks().holding(lockName(), () -> pass(null));
  }

  /** Reconciles the buckets that are due, unless another process is at it. */
  public Optional<PassReport> whatIsDue(Cycle.Retry retry) {
    List<Bucket> buckets = ledger.read(tables -> tables.buckets().all());
    if (!new Cycle(buckets, run.cadence()).isDue(ledger.ledger().now(), retry)) {
      return Optional.empty();
    }
    Locks locks = ledger.ledger().locks();
    // Whoever runs the first sync expects the source to be there when it returns.
    boolean first = buckets.stream().allMatch(bucket -> bucket.complete() == null);
    Optional<Locks.Held> turn =
        first ? Optional.of(locks.acquire(lockName())) : locks.tryAcquire(lockName());
    if (turn.isEmpty()) {
      return Optional.empty();
    }
    try (Locks.Held unused = turn.get()) {
      return pass(retry);
    }
  }

  String lockName() {
    return SourceLock.PASS.of(ledger);
  }

  /** With no rule for retries, every bucket is due. */
  private Optional<PassReport> pass(Cycle.@Nullable Retry retry) {
    Scope due = Scope.choose(run, retry);
    if (due.chosen().isEmpty()) {
      return Optional.empty();
    }
    Optional<Listing> resumed = retry == null ? Optional.empty() : Listing.resume(run, due);
    Scope scope = resumed.map(listing -> due.only(listing.buckets())).orElse(due);
    try (Listing listing = resumed.orElseGet(() -> begin(scope))) {
      Scope listed = listing.list(scope);
      return Optional.of(
          Conclusion.of(run, afterDeletions, scope, listed, listing, listing.effort()));
    } finally {
      // Only a listing that was stopped from outside is worth resuming: a token may be what failed.
      if (!Thread.currentThread().isInterrupted()) {
        discardListing();
      }
    }
  }

  private Listing begin(Scope scope) {
    // Workers may be listing for an earlier pass, whose place this one takes.
    LedgerShelf.clear(ledger);
    Pass pass = ledger.write(tx -> open(tx, scope));
    return new Listing(
        run,
        pass,
        run.workspace().amongMany()
            ? DiskShelf.temporary(run)
            : new DiskShelf(
                run, Spill.durable(run.workspace().listingFile(ledger)), !run.pull().everySync()));
  }

  static Pass open(Transaction tx, Scope scope) {
    Pass begun = new Pass(tx.beginPass(), tx.now(), tx.now());
    Set<Integer> outdated =
        tx.buckets().all().stream().map(Bucket::id).collect(Collectors.toCollection(HashSet::new));
    scope.all().forEach(bucket -> outdated.remove(bucket.id()));
    tx.buckets().retire(outdated);
    tx.buckets().open(scope.chosen(), begun);
    return begun;
  }

  private void discardListing() {
    if (LocalFiles.remove(run.workspace().listingFile(ledger))) {
      ledger.update(tx -> tx.buckets().forgetCheckpoints());
    }
  }
}
