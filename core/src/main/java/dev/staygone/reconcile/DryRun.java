package dev.staygone.reconcile;

import dev.staygone.ledger.Exports;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.Pass;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Tables;
import dev.staygone.sync.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lists and probes as a pass does, and writes nothing to the ledger. */
public final class DryRun {
  private static final int SAMPLE = 20;

  private final Run run;
  private final List<String> sample = new ArrayList<>();
  private long present;
  private long gone;
  private long unknown;

  private DryRun(Run run) {
    this.run = run;
  }

  public static PassReport of(Run run) {
    Scope scope = Scope.choose(run, null);
    Instant now = run.ledger().ledger().now();
    Pass pass = new Pass(run.ledger().read(Tables::state).counter() + 1, now, now);
    try (Listing listing = new Listing(run, pass, DiskShelf.temporary(run))) {
      Scope listed = listing.list(scope);
      if (listed.chosen().isEmpty()) {
        return PassReport.UNLISTED;
      }
      Optional<Exports.Older> older =
          listing
              .exportTime()
              .flatMap(time -> run.ledger().read(tables -> tables.exports().findOlder(time)));
      if (older.isPresent()) {
        var preview =
            new PassReport.Preview(0, 0, Halt.Findings.of(older.get()).explanation(), List.of());
        return new PassReport(0, 0, 0, 0, 0, 0, false, preview);
      }
      try (Plan plan = Plan.of(run, listed, pass, listing, listing.effort())) {
        return new DryRun(run).preview(plan, Canaries.forPass(run, listed, listing.firstIds()));
      }
    }
  }

  private PassReport preview(Plan plan, Canaries canaries) {
    Halt.Trigger trigger = plan.trigger();
    if (trigger == null && plan.candidates().count() > 0) {
      Canaries.Belief belief = canaries.before();
      trigger = belief.trigger();
      if (belief == Canaries.Belief.BELIEVED) {
        plan.candidates().pages(Probes.BLOCK).forEach(this::probe);
        long left = run.ledger().read(tables -> run.pull().allowanceLeft(tables, run.started()));
        trigger = gone > left ? Halt.Trigger.OVER_ALLOWANCE : null;
      } else if (trigger == null) {
        unknown = plan.candidates().count();
      }
    }
    String halt =
        trigger == null
            ? null
            : plan.findings(trigger, Evidence.sample(run.source(), plan.candidates()), canaries)
                .explanation();
    var preview =
        new PassReport.Preview(
            halt == null ? gone : 0, plan.diff().toFetch().count(), halt, sample);
    return plan.report(
        present, unknown, halt == null && unknown == 0 && run.problems().isEmpty(), preview);
  }

  private void probe(List<Question> block) {
    Evidence evidence = Evidence.of(run.source(), block);
    Halt.Sample counts = evidence.counts();
    present += counts.present();
    gone += counts.gone();
    unknown += counts.unknown();
    block.stream()
        .filter(question -> evidence.answers().get(question.key()) == Halt.Probed.GONE)
        .limit((long) SAMPLE - sample.size())
        .forEach(question -> sample.add(question.id()));
  }
}
