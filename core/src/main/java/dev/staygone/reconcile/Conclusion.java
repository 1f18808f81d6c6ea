package dev.staygone.reconcile;

import dev.staygone.ledger.Exports;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.Pass;
import dev.staygone.ledger.PassLog;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Fetcher;
import dev.staygone.sync.QuestionSpill;
import dev.staygone.sync.Run;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Steps 2 to 6 of one pass: from a finished listing to deletions, fetches and a proof, or a halt.
 */
final class Conclusion {
  private final Run run;
  private final SourceLedger ledger;
  private final Plan plan;
  private final Canaries canaries;
  private final Probes probes;
  private final Fetcher fetcher;
  private Halt.@Nullable Trigger trigger;
  private boolean believed;
  private boolean movesAreFree;
  private @Nullable Boolean fetched;

  private Conclusion(Run run, Plan plan, Listing listing) {
    this.run = run;
    this.ledger = run.ledger();
    this.plan = plan;
    this.canaries = Canaries.forPass(run, plan.scope(), listing.firstIds());
    this.probes = new Probes(run, "reconciliation", canaries, plan.pass());
    this.fetcher = new Fetcher(run);
    this.trigger = plan.trigger();
  }

  /**
   * Concludes for those of a pass's buckets that were listed to their end.
   *
   * @param afterDeletions lets deletions and pages go out ahead of a long fetch
   */
  static PassReport of(
      Run run,
      Runnable afterDeletions,
      Scope scope,
      Scope listed,
      Listing listing,
      PassLog.Effort effort) {
    Pass begun = listing.pass();
    if (listed.chosen().isEmpty()) {
      return unread(run, begun, PassLog.Ending.INCOMPLETE);
    }
    Pass pass =
        listing.exportTime().isEmpty()
            ? begun
            : readExport(run, listed, begun, listing.exportTime().get()).orElse(null);
    if (pass == null) {
      return unread(run, begun, PassLog.Ending.HALTED);
    }
    try (Plan plan = Plan.of(run, listed, pass, listing, effort)) {
      return new Conclusion(run, plan, listing)
          .carryOut(afterDeletions, listed.chosen().size() == scope.chosen().size());
    }
  }

  private static PassReport unread(Run run, Pass pass, PassLog.Ending ending) {
    run.ledger().update(tx -> tx.passLog().add(tx, pass, ending, PassLog.Figures.NONE, null));
    return PassReport.UNLISTED;
  }

  /**
   * Returns the pass with the time that the export shows, or halts if the export is an older one.
   */
  private static Optional<Pass> readExport(Run run, Scope listed, Pass pass, Instant time) {
    Optional<Exports.Older> older = run.ledger().read(tables -> tables.exports().findOlder(time));
    if (older.isEmpty()) {
      Instant asOf = run.ledger().write(tx -> tx.exports().accept(tx, time, pass.started()));
      return Optional.of(
          new Pass(pass.number(), pass.started(), Collections.min(List.of(asOf, pass.started()))));
    }
    run.ledger().update(tx -> tx.exports().refuse(tx, older.get()));
    haltWithoutCandidates(
        run, new Halting.Origin(pass, listed.ids(), null), Halt.Findings.of(older.get()));
    return Optional.empty();
  }

  private static void haltWithoutCandidates(
      Run run, Halting.Origin origin, Halt.Findings findings) {
    try (QuestionSpill none = new QuestionSpill(run.workspace())) {
      Halting.raise(run, origin, findings, none, new Evidence(Map.of()));
    }
  }

  private PassReport carryOut(Runnable afterDeletions, boolean allListed) {
    if (trigger == null) {
      probe();
    }
    if (trigger == Halt.Trigger.OVER_CAP || trigger == Halt.Trigger.OVER_ALLOWANCE) {
      probeWithMovesFree();
    }
    if (plan.live() == 0 && plan.diff().listed() > 0 && fetchListed()) {
      haltIfNothingCame();
    }
    if (trigger == null && believed) {
      ledger.update(tx -> Halting.clear(tx, ledger.name(), plan.origin()));
    } else if (trigger != null && trigger != Halt.Trigger.NOTHING_FETCHABLE) {
      Evidence evidence = Evidence.sample(run.source(), plan.candidates());
      Halting.raise(
          run,
          plan.origin(),
          plan.findings(trigger, evidence, canaries),
          plan.candidates(),
          evidence);
    }
    afterDeletions.run();
    boolean halted = trigger != null;
    boolean restDone = fetchListed() && run.attempt(() -> askWhatIsOpen(halted));
    if (believed && !movesAreFree && probes.deleted() > 0) {
      long moved = Moves.among(run, plan.candidates()).count();
      if (moved > 0) {
        ledger.update(tx -> tx.allowance().refund(moved));
      }
    }
    boolean complete = finish(halted, restDone && (believed || halted));
    return plan.report(probes.present(), probes.unknown(), complete && allListed, null);
  }

  private void probe() {
    Canaries.Belief belief =
        probes.settle(plan.candidates().pages(Probes.BLOCK), plan.candidates().count());
    believed = belief == Canaries.Belief.BELIEVED;
    trigger = belief.trigger();
  }

  /**
   * Fetches first where what arrives could explain the excess. Otherwise no page waits for a fetch.
   */
  private void probeWithMovesFree() {
    long excess = plan.diff().candidates().counted() - plan.cap();
    if (plan.diff().toFetch().count() >= excess) {
      fetchListed();
    }
    Moves moves = Moves.among(run, plan.candidates());
    if (moves.count() > 0 && moves.count() >= excess) {
      movesAreFree = true;
      probes.exempt(moves::contains);
      probe();
    }
  }

  private void haltIfNothingCame() {
    long listed = plan.diff().listed();
    if (fetcher.unfetchable() >= listed) {
      trigger = Halt.Trigger.NOTHING_FETCHABLE;
      var sample = new Halt.Sample(0, Math.toIntExact(listed), 0);
      haltWithoutCandidates(
          run, plan.origin(), new Halt.Findings(trigger, 0, plan.cap(), 0, sample, false));
    }
  }

  /** Fetches once, however often it is called, and returns whether that reached its end. */
  private boolean fetchListed() {
    if (fetched == null) {
      fetched = run.attempt(() -> fetcher.fetch(plan.diff().toFetch()));
    }
    return fetched;
  }

  private void askWhatIsOpen(boolean halted) {
    ledger.update(tx -> tx.questions().dropUnlisted(plan.pass(), plan.scope().ids()));
    Asker asker = new Asker(run, "reconciliation");
    asker.askQueued(Questions.Why.UNKNOWN, run.firstNumber());
    asker.askQueued(Questions.Why.POSTPONED, Long.MAX_VALUE);
    asker.askSkipped();
    if (!halted) {
      new Suspects(run).confirm();
    }
  }

  private boolean finish(boolean halted, boolean restDone) {
    return ledger.write(
        tx -> {
          if (halted && restDone) {
            tx.halts().markRestDone(plan.pass());
          }
          boolean complete = !halted && restDone && Completion.record(tx, plan.origin());
          if (complete) {
            tx.buckets()
                .retire(
                    plan.scope().ids().stream().filter(plan.scope().vanished()::contains).toList());
          }
          PassLog.Ending ending = complete ? PassLog.Ending.COMPLETE : PassLog.Ending.INCOMPLETE;
          tx.passLog()
              .add(
                  tx,
                  plan.pass(),
                  halted ? PassLog.Ending.HALTED : ending,
                  plan.figures(probes.deleted()),
                  complete ? plan.origin().proves() : null);
          return complete;
        });
  }
}
