package dev.staygone.engine;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Delivery;
import dev.staygone.feed.FeedRead;
import dev.staygone.feed.TrashRead;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.Pause;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.SettingsChange;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tally;
import dev.staygone.mirror.Mirror;
import dev.staygone.reconcile.Cycle;
import dev.staygone.reconcile.DryRun;
import dev.staygone.reconcile.Halting;
import dev.staygone.reconcile.PassReport;
import dev.staygone.reconcile.Reconciler;
import dev.staygone.reconcile.Rotation;
import dev.staygone.reconcile.Suspects;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Changes;
import dev.staygone.sync.Counts;
import dev.staygone.sync.FeedTrust;
import dev.staygone.sync.Pull;
import dev.staygone.sync.Run;
import dev.staygone.sync.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one run over one source. Each notes its own failure, so that the others still
 * happen.
 */
public final class SourceRun {
  private static final int PURGE_ROWS = 5000;

  private final SourceLedger ledger;
  private final @Nullable Run run;
  private final Runnable afterDeletions;
  private @Nullable PassReport pass;
  private boolean failed;
  private boolean incomplete;
  private long purged;

  /** The callback lets deletions and pages go out ahead of a long fetch. */
  public SourceRun(Mirror mirror, Workspace workspace, Runnable afterDeletions) {
    this.ledger = mirror.ledger();
    this.run = mirror instanceof Mirror.Pulled pulled ? pulled.run(workspace) : null;
    this.afterDeletions = afterDeletions;
  }

  /** Reads the feed, the changes and the trash, and reconciles and probes what is due. */
  public SourceRun sync() {
    return beginSync().conclude();
  }

  public SourceRun reconcile() {
    return beginReconciliation().conclude();
  }

  /** All of a sync but its {@link #conclude}. */
  SourceRun beginSync() {
    prepare().readFeed().readChanges().readTrash();
    return run != null && run.pull().everySync()
        ? reconcileEverything()
        : reconcileWhatIsDue(Cycle.Retry.AT_ONCE);
  }

  SourceRun beginReconciliation() {
    return prepare().readFeed().reconcileEverything();
  }

  /** A rotation can take hours, so it comes after the passes of all sources. */
  SourceRun conclude() {
    return rotate().hearFeedOut().finish();
  }

  boolean isRotationDue() {
    return run != null && new Rotation(run).isDue();
  }

  private SourceRun prepare() {
    attempt(run -> SettingsChange.follow(ledger));
    attempt(run -> new Rotation(run).prepare());
    return this;
  }

  /** Reconciles at this cadence instead of the configured one. */
  SourceRun hurried(Duration cadence) {
    requireNonNull(run).hurry(cadence);
    return this;
  }

  private SourceRun reconcileEverything() {
    return pass(run -> new Reconciler(run, afterDeletions).everything());
  }

  private SourceRun readFeed() {
    Pull.Feeding feeding = run == null ? null : run.pull().feeding();
    if (feeding != null) {
      failed |= !attempt(run -> new FeedRead(run, feeding, afterDeletions).read(Duration.ZERO));
    }
    return this;
  }

  /** Lets the feed report what this run found without it, or be counted as having missed it. */
  private SourceRun hearFeedOut() {
    // A pass may also have earned the feed its trust, which only a read can give it.
    if ((run != null && pass != null && FeedTrust.isAllowed(run.pull()))
        || ledger.read(tables -> tables.unreported().any())) {
      readFeed();
      if (ledger.read(tables -> tables.buckets().all()).stream()
          .anyMatch(bucket -> bucket.owed() != 0)) {
        PassReport first = pass;
        reconcileWhatIsDue(Cycle.Retry.AT_ONCE);
        pass = first == null ? pass : first;
      }
    }
    return this;
  }

  SourceRun readTrash() {
    attempt(
        run -> run.source().trash().ifPresent(trash -> TrashRead.of(run, trash, afterDeletions)));
    return this;
  }

  SourceRun dryRun() {
    return pass(run -> Optional.of(DryRun.of(run)));
  }

  SourceRun readChanges() {
    if (run != null) {
      run.source()
          .changeList()
          .ifPresent(changes -> failed |= !attempt(run -> Changes.read(run, changes)));
      attempt(run -> new Suspects(run).confirm());
    }
    return this;
  }

  SourceRun reconcileWhatIsDue(Cycle.Retry retry) {
    return pass(run -> new Reconciler(run, afterDeletions).whatIsDue(retry));
  }

  SourceRun rotate() {
    attempt(run -> incomplete |= !new Rotation(run).probeWhatIsDue(afterDeletions));
    return this;
  }

  /** Asks again what earlier runs left open, checks the stop conditions and purges. */
  SourceRun finish() {
    attempt(
        run -> {
          Asker asker = new Asker(run, "retry");
          asker.askQueued(Questions.Why.UNKNOWN, run.firstNumber());
          asker.askSkipped();
          new Suspects(run).confirm();
          ledger.update(tx -> tx.stopConditions().noteRun());
        });
    for (int count = PURGE_ROWS; count == PURGE_ROWS; purged += count) {
      count =
          ledger.write(
              tx -> {
                tx.requests().expire(tx.now());
                return tx.purge(PURGE_ROWS);
              });
    }
    return this;
  }

  SourceRun pass(Function<Run, Optional<PassReport>> reconciliation) {
    attempt(run -> pass = reconciliation.apply(run).orElse(null));
    incomplete |= pass != null && !pass.complete();
    return this;
  }

  private boolean attempt(Consumer<Run> step) {
    Run pulled = run;
    return pulled == null || pulled.attempt(() -> step.accept(pulled));
  }

  /** Whether nothing went wrong, whatever state the source was in before. */
  boolean succeeded() {
    return !incomplete && (run == null || run.problems().isEmpty());
  }

  boolean didPass() {
    return pass != null;
  }

  RunReport.Source report(Delivery delivery, Delivery.Report delivered) {
    String name = ledger.name();
    return ledger.read(
        tables -> {
          List<Advice> problems = new ArrayList<>();
          List<Halt> halts = tables.halts().all();
          halts.forEach(
              halt ->
                  problems.add(
                      new Advice(halt.findings().summary(name), Halting.nextStep(name, halt))));
          Optional<Pause> pause = tables.state().pause();
          pause.ifPresent(it -> problems.add(new Advice(it.summary(name), it.nextStep(name))));
          if (run != null) {
            run.problems().stream().map(Advice::of).forEach(problems::add);
            problems.addAll(run.warnings());
            if (pass != null
                && run.source().traits().expectsReaders()
                && tables.state().live() > 0
                && !tables.state().namesReaders()) {
              problems.add(
                  new Advice(
                      "No record of source '%s' has the field that the config names for its readers, so everyone may read them all."
                          .formatted(name),
                      "Check fetch.readers, or say who may read such records with fetch.missing_readers."));
            }
          }
          long unknown = tables.questions().count(Questions.Why.UNKNOWN);
          tables
              .questions()
              .page(Questions.Why.UNKNOWN, Hash.ZERO, 1)
              .forEach(
                  first ->
                      problems.add(
                          new Advice(
                              "Source '%s' gave no usable answer about %d of its records (%s)."
                                  .formatted(name, unknown, first.detail()),
                              "They are asked about in every run. Those that keep failing appear in: staygone review list")));
          RunReport.Status status;
          if (!halts.isEmpty()
              || (pass != null && pass.dryRun() != null && pass.dryRun().wouldHalt() != null)) {
            status = RunReport.Status.HALTED;
          } else if (pause.isPresent()) {
            status = RunReport.Status.PAUSED;
          } else if (failed && (pass == null || pass.buckets() == 0)) {
            status = RunReport.Status.FAILED;
          } else {
            status =
                succeeded() && unknown == 0 && delivered.problems().isEmpty()
                    ? RunReport.Status.OK
                    : RunReport.Status.INCOMPLETE;
          }
          return new RunReport.Source(
              status,
              Counts.of(run == null ? new Tally() : run.tally()),
              delivered.deadLetters().getOrDefault(name, 0L),
              delivery.deadLetters(tables),
              unknown,
              purged,
              pass,
              problems);
        });
  }
}
