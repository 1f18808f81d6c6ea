package dev.staygone.reconcile;

import dev.staygone.deletion.Canaries;
import dev.staygone.deletion.DeletionCheck;
import dev.staygone.deletion.ProbeSample;
import dev.staygone.deletion.tables.Halt;
import dev.staygone.ledger.ExportTimes;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.reconcile.tables.Pass;
import dev.staygone.sync.PullRun;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lists and probes as a pass does, and writes nothing to the ledger. */
public final class DryRun {
  private static final int SAMPLE = 20;

  private final PullRun run;
  private final List<String> sample = new ArrayList<>();
  private long present;
  private long gone;
  private long unknown;

  private DryRun(PullRun run) {
    this.run = run;
  }

  public static PassReport of(PullRun run) {
    PassScope scope = PassScope.choose(run, null);
    Instant now = run.ledger().ledger().now();
    Pass pass = new Pass(run.ledger().read(ReadTransaction::state).counter() + 1, now, now);
    try (BucketLister lister = new BucketLister(run, pass, DiskListing.temporary(run))) {
      PassScope listed = lister.list(scope);
      if (listed.chosen().isEmpty()) {
        return PassReport.UNLISTED;
      }
      Optional<ExportTimes.Older> older =
          lister
              .exportTime()
              .flatMap(
                  time ->
                      run.ledger().read(transaction -> transaction.exportTimes().findOlder(time)));
      if (older.isPresent()) {
        var preview =
            new PassReport.Preview(0, 0, Halt.Findings.of(older.get()).explanation(), List.of());
        return new PassReport(0, 0, 0, 0, 0, 0, false, preview);
      }
      try (PassPlan plan = PassPlan.of(run, listed, pass, lister, lister.effort())) {
        return new DryRun(run).preview(plan, Canaries.forPass(run, listed.isWhole(), listed.ids(), lister.firstIds()));
      }
    }
  }

  private PassReport preview(PassPlan plan, Canaries canaries) {
    Halt.Trigger trigger = plan.trigger();
    if (trigger == null && plan.candidates().count() > 0) {
      Canaries.Belief belief = canaries.before();
      trigger = belief.trigger();
      if (belief == Canaries.Belief.BELIEVED) {
        plan.candidates().pages(DeletionCheck.BLOCK).forEach(this::probe);
        long left =
            run.ledger().read(transaction -> run.pull().allowanceLeft(transaction, run.started()));
        trigger = gone > left ? Halt.Trigger.OVER_ALLOWANCE : null;
      } else if (trigger == null) {
        unknown = plan.candidates().count();
      }
    }
    String halt =
        trigger == null
            ? null
            : plan.findings(trigger, ProbeSample.sample(run.source(), plan.candidates()), canaries)
                .explanation();
    var preview =
        new PassReport.Preview(
            halt == null ? gone : 0, plan.diff().toFetch().count(), halt, sample);
    return plan.report(
        present, unknown, halt == null && unknown == 0 && run.problems().isEmpty(), preview);
  }

  private void probe(List<FetchRequest> block) {
    ProbeSample probeSample = ProbeSample.of(run.source(), block);
    Halt.Sample counts = probeSample.counts();
    present += counts.present();
    gone += counts.gone();
    unknown += counts.unknown();
    block.stream()
        .filter(request -> probeSample.answers().get(request.key()) == Halt.Probed.GONE)
        .limit((long) SAMPLE - sample.size())
        .forEach(request -> sample.add(request.id()));
  }
}
