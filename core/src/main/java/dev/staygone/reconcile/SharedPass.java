package dev.staygone.reconcile;

import dev.staygone.ledger.SourceLedger;
import dev.staygone.reconcile.tables.Bucket;
import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.reconcile.tables.Pass;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.reconcile.tables.SharedListing;
import dev.staygone.storage.lock.Locks;
import dev.staygone.sync.PullRun;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A pass in three steps, so that several machines can list its buckets. The diff, the cap and the
 * probes stay in one step, the {@link PassEvaluation}. Each step is safe to repeat, and only
 * numbers are passed between the steps.
 */
public final class SharedPass {
  private final PullRun run;
  private final SourceLedger ledger;
  private final Reconciler reconciler;

  public SharedPass(PullRun run) {
    this.run = run;
    this.ledger = run.ledger();
    // Deletions go out as soon as they commit, through whichever worker has each sink.
    this.reconciler = new Reconciler(run, () -> {});
  }

  /** A pass's number and its buckets' IDs, including those of vanished partitions. */
  public record Begun(long number, List<Integer> buckets, Set<Integer> vanished) {}

  /** The buckets that were listed to their end, and the time of their export, if any. */
  public record Listed(Set<Integer> buckets, long pages, long asOfMillis) {
    public static final Listed NOTHING = new Listed(Set.of(), 0, Long.MAX_VALUE);

    public Listed plus(Listed other) {
      Set<Integer> both = new TreeSet<>(buckets);
      both.addAll(other.buckets);
      return new Listed(both, pages + other.pages, Math.min(asOfMillis, other.asOfMillis));
    }
  }

  /** Joins the pass that is under way, or begins one over the buckets that are due. */
  public Optional<Begun> begin() {
    Optional<Locks.Held> lock = ledger.ledger().locks().tryAcquire(reconciler.lockName());
    if (lock.isEmpty()) {
      return Optional.empty();
    }
    try (Locks.Held unused = lock.get()) {
      long number = ledger.read(tx -> SharedListing.in(tx).pass());
      Optional<Pass> current =
          opened(number, Set.of())
              .flatMap(SharedPass::passOf)
              .filter(pass -> pass.started().plus(run.cadence()).isAfter(run.started()));
      if (current.isPresent()) {
        return opened(number, PassScope.choose(run, null).vanished())
            .map(scope -> begun(number, scope));
      }
      LedgerListing.clear(ledger);
      if (!schedule().isDue(run.started(), BucketSchedule.Retry.AFTER_A_WHILE)) {
        return Optional.empty();
      }
      PassScope due = PassScope.choose(run, BucketSchedule.Retry.AFTER_A_WHILE);
      return due.chosen().isEmpty()
          ? Optional.empty()
          : Optional.of(
              ledger.write(
                  tx -> {
                    Pass pass = Reconciler.open(tx, due);
                    SharedListing.in(tx).open(pass);
                    return begun(pass.number(), due);
                  }));
    }
  }

  public BucketSchedule schedule() {
    return new BucketSchedule(ledger.read(tx -> Buckets.in(tx).all()), run.cadence());
  }

  /** Lists one bucket from its checkpoint. If the source fails, the run's problems say why. */
  public Listed list(Begun begun, int bucket) {
    try (Locks.Held unused =
        ledger.ledger().locks().acquire("list-" + ledger.id() + "-" + bucket)) {
      PassScope scope =
          opened(begun.number(), begun.vanished())
              .map(all -> all.only(Set.of(bucket)))
              .orElse(null);
      Pass pass = scope == null ? null : passOf(scope).orElse(null);
      if (scope == null || pass == null) {
        return Listed.NOTHING;
      }
      try (BucketLister lister =
          new BucketLister(run, pass, new LedgerListing(run, pass.number()))) {
        scope.chosen().forEach(lister::resumeFrom);
        PassScope listed = lister.list(scope);
        lister.saveSkips();
        // Also after a failure: if the ledger was what failed, this throws and the step is
        // repeated.
        lister.checkpoint();
        return new Listed(
            listed.ids(),
            lister.effort().pages(),
            lister.exportTime().map(Instant::toEpochMilli).orElse(Long.MAX_VALUE));
      }
    }
  }

  /** Returns nothing if the pass has already ended, or a later one has replaced it. */
  public Optional<PassReport> finish(Begun begun, Listed listed) {
    return ledger
        .ledger()
        .locks()
        .holding(
            reconciler.lockName(),
            () ->
                opened(begun.number(), begun.vanished())
                    .flatMap(scope -> passOf(scope).map(pass -> finish(scope, pass, listed))));
  }

  private PassReport finish(PassScope scope, Pass pass, Listed listed) {

    var effort =
        new PassLog.Effort(listed.pages(), Duration.between(pass.started(), run.started()));
    try (BucketLister lister = new BucketLister(run, pass, new LedgerListing(run, pass.number()))) {
      if (listed.asOfMillis() != Long.MAX_VALUE) {
        lister.noteExportTime(Instant.ofEpochMilli(listed.asOfMillis()));
      }
      return PassEvaluation.of(run, () -> {}, scope, scope.only(listed.buckets()), lister, effort);
    } finally {
      if (!Thread.currentThread().isInterrupted()) {
        LedgerListing.clear(ledger);
      }
    }
  }

  /** The buckets that this pass has open, if the listing in the ledger still belongs to it. */
  private Optional<PassScope> opened(long number, Set<Integer> vanished) {
    return ledger.read(
        tx -> {
          List<Bucket> all = Buckets.in(tx).all();
          List<Bucket> open =
              all.stream()
                  .filter(bucket -> bucket.open() != null && bucket.open().number() == number)
                  .toList();
          return SharedListing.in(tx).pass() == number
              ? Optional.of(new PassScope(all, open, vanished))
              : Optional.empty();
        });
  }

  private static Optional<Pass> passOf(PassScope scope) {
    return scope.chosen().stream().findFirst().map(Bucket::open);
  }

  private static Begun begun(long number, PassScope scope) {
    return new Begun(number, List.copyOf(scope.ids()), scope.vanished());
  }
}
