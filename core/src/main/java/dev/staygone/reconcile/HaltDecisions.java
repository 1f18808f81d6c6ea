package dev.staygone.reconcile;

import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Exports;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.Halts;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Pass;
import dev.staygone.ledger.PassLog;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Transaction;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.sync.Run;
import java.util.Set;
import java.util.stream.Collectors;

/** What a person can do about a halt. */
public final class HaltDecisions {
  private HaltDecisions() {}

  /**
   * Lifts the cap for exactly this halt's candidates, which are still probed. The halt stays if
   * some could not be settled, and the run's problems say why.
   */
  public static void approve(Run run, Halt halt, Operator operator) {
    SourceLedger ledger = run.ledger();
    String key = Halting.keyOf(ledger.name(), halt);
    ledger.update(tx -> tx.decisions().add(tx, operator, Decisions.Action.APPROVE, key, null));
    Exports.Older export = halt.findings().export();
    if (export != null) {
      ledger.update(tx -> tx.exports().accept(tx, export.time(), tx.now()));
      new Reconciler(run, () -> {}).everything();
      return;
    }
    Canaries canaries = Canaries.fromLedger(run, halt.findings().waivesCanaries());
    Probes probes = new Probes(run, "halt approved by " + operator.name(), canaries, halt.pass());
    probes.exempt(approved -> true);
    Canaries.Belief belief =
        probes.settle(
            Paged.pages(
                Hash.ZERO,
                after ->
                    ledger
                        .read(tables -> tables.halts().candidates(halt, after, Probes.BLOCK))
                        .stream()
                        .map(Halts.Candidate::question)
                        .toList(),
                Question::key),
            halt.findings().candidates());
    if (belief == Canaries.Belief.GONE) {
      run.note(
          Problem.failed(
              "Source '%s' says that records which should exist are gone, so the halt stands."
                  .formatted(ledger.name()),
              "Check its credentials and fetch settings. If more was really deleted, run: staygone reconcile "
                  + ledger.name()));
    } else if (belief == Canaries.Belief.NONE_LEFT) {
      ledger.update(tx -> offerWaiver(tx, ledger.name(), halt));
      run.note(
          Problem.failed(
              "No record of source '%s' is left to be a canary, which the halt did not say."
                  .formatted(ledger.name()),
              "To waive that check, approve it again: staygone review approve " + key));
    } else if (probes.unknown() > 0) {
      run.note(
          Problem.failed(
              "Source '%s' gave no answer about %d candidates, so the halt stands for those."
                  .formatted(ledger.name(), probes.unknown()),
              "Approve it again once the source answers: staygone review approve " + key));
    } else if (belief == Canaries.Belief.BELIEVED) {
      ledger.update(
          tx ->
              tx.halts()
                  .find(halt.number())
                  .ifPresent(current -> lift(tx, ledger.name(), current, probes.deleted())));
    }
  }

  private static void offerWaiver(Transaction tx, String source, Halt halt) {
    tx.halts().find(halt.number()).ifPresent(current -> tx.halts().put(current.waivingCanaries()));
    Halting.page(tx, source);
  }

  private static void lift(Transaction tx, String source, Halt halt, long deleted) {
    Pass pass = halt.pass();
    if (pass != null) {
      Set<Integer> buckets =
          tx.buckets().all().stream()
              .filter(bucket -> bucket.halt() == halt.number())
              .map(Bucket::id)
              .collect(Collectors.toSet());
      boolean complete =
          halt.restDone()
              && Completion.record(tx, new Halting.Origin(pass, buckets, halt.proves()));
      var figures =
          new PassLog.Figures(
              buckets.size(),
              false,
              0,
              halt.findings().candidates(),
              halt.findings().cap(),
              deleted,
              PassLog.Effort.NONE);
      tx.passLog().add(tx, pass, PassLog.Ending.APPROVED, figures, complete ? halt.proves() : null);
    }
    tx.halts().remove(halt);
    Halting.page(tx, source);
  }

  /** Deletes nothing and proves nothing. The next pass halts again if the cause is still there. */
  public static void dismiss(SourceLedger ledger, Halt halt, Operator operator) {
    ledger.update(
        tx -> {
          tx.decisions()
              .add(
                  tx, operator, Decisions.Action.DISMISS, Halting.keyOf(ledger.name(), halt), null);
          if (halt.pass() == null) {
            tx.questions().postponeSuspects();
          }
          tx.halts().remove(halt);
          Halting.page(tx, ledger.name());
        });
  }
}
