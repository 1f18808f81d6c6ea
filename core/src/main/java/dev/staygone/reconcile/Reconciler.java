package dev.staygone.reconcile;

import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceLock;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.reconcile.tables.Bucket;
import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.reconcile.tables.Pass;
import dev.staygone.spill.Spill;
import dev.staygone.storage.LocalFiles;
import dev.staygone.storage.lock.Locks;
import dev.staygone.sync.PullRun;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs one reconciliation pass. A source has one at a time, across all processes. */
public final class Reconciler {
  private final PullRun run;
  private final SourceLedger ledger;
  private final Runnable afterDeletions;

  /** The callback lets deletions and pages go out ahead of a long fetch. */
  public Reconciler(PullRun run, Runnable afterDeletions) {
    this.run = run;
    this.ledger = run.ledger();
    this.afterDeletions = afterDeletions;
  }

  /** Reconciles every bucket from a fresh listing, after any pass that is running. */
  public Optional<PassReport> everything() {
    return ledger.ledger().locks().holding(lockName(), () -> pass(null));
  }

  /** Reconciles the buckets that are due, unless another process is at it. */
  public Optional<PassReport> whatIsDue(BucketSchedule.Retry retry) {
    List<Bucket> buckets = ledger.read(transaction -> Buckets.in(transaction).all());
    if (!new BucketSchedule(buckets, run.cadence()).isDue(ledger.ledger().now(), retry)) {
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
  private Optional<PassReport> pass(BucketSchedule.@Nullable Retry retry) {
    PassScope due = PassScope.choose(run, retry);
    if (due.chosen().isEmpty()) {
      return Optional.empty();
    }
    Optional<BucketLister> resumed =
        retry == null ? Optional.empty() : BucketLister.resume(run, due);
    PassScope scope = resumed.map(lister -> due.only(lister.buckets())).orElse(due);
    try (BucketLister lister = resumed.orElseGet(() -> begin(scope))) {
      PassScope listed = lister.list(scope);
      return Optional.of(
          PassEvaluation.of(run, afterDeletions, scope, listed, lister, lister.effort()));
    } finally {
      // Only a listing that was stopped from outside is worth resuming: a token may be what failed.
      if (!Thread.currentThread().isInterrupted()) {
        discardListing();
      }
    }
  }

  private BucketLister begin(PassScope scope) {
    // Workers may be listing for an earlier pass, whose place this one takes.
    LedgerListing.clear(ledger);
    Pass pass = ledger.write(tx -> open(tx, scope));
    return new BucketLister(
        run,
        pass,
        run.workspace().sharedByWorkers()
            ? DiskListing.temporary(run)
            : new DiskListing(
                run,
                Spill.durable(run.workspace().listingFile(ledger.id())),
                !run.pull().everySync()));
  }

  static Pass open(WriteTransaction tx, PassScope scope) {
    Pass begun = new Pass(tx.beginPass(), tx.now(), tx.now());
    Set<Integer> outdated =
        Buckets.in(tx).all().stream()
            .map(Bucket::id)
            .collect(Collectors.toCollection(HashSet::new));
    scope.all().forEach(bucket -> outdated.remove(bucket.id()));
    Buckets.in(tx).retire(outdated);
    Buckets.in(tx).open(scope.chosen(), begun);
    return begun;
  }

  private void discardListing() {
    if (LocalFiles.remove(run.workspace().listingFile(ledger.id()))) {
      ledger.update(tx -> Buckets.in(tx).forgetCheckpoints());
    }
  }
}
