package dev.staygone.reconcile;

import dev.staygone.deletion.DeletionCheck;
import dev.staygone.deletion.HaltAlerts;
import dev.staygone.deletion.LedgerDeletions;
import dev.staygone.deletion.tables.Halt;
import dev.staygone.deletion.tables.Halts;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.ExportTimes;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.reconcile.tables.Bucket;
import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.reconcile.tables.Pass;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.storage.Pagination;
import dev.staygone.sync.PullRun;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Approves or dismisses a halt. */
public final class HaltDecisions {
  private HaltDecisions() {}

  /**
   * Lifts the cap for exactly this halt's candidates, which are still probed. If some could not be
   * decided, the halt stays open and the run's problems say why.
   */
  public static void approve(PullRun run, Halt halt, Operator operator) {
    SourceLedger ledger = run.ledger();
    String key = HaltAlerts.keyOf(ledger.name(), halt);
    ledger.update(tx -> tx.decisions().add(operator, Decisions.Action.APPROVE, key, null));
    ExportTimes.Older export = halt.findings().export();
    if (export != null) {
      ledger.update(tx -> tx.exportTimes().accept(export.time(), tx.now()));
      new Reconciler(run, () -> {}).everything();
      return;
    }
    DeletionCheck check = DeletionCheck.withLiveCanaries(run, halt.findings().waivesCanaries());
    LedgerDeletions deletions =
        new LedgerDeletions(run, "halt approved by " + operator.name(), check, halt.pass());
    deletions.exempt(approved -> true);
    DeletionCheck.Result result =
        deletions.deleteGone(candidates(ledger, halt), halt.findings().candidates());
    if (result == DeletionCheck.Result.CANARIES_GONE) {
      run.note(
          Problem.failed(
              "Source '%s' says that records which should exist are gone, so the halt stands."
                  .formatted(ledger.name()),
              "Check its credentials and fetch settings. If more was really deleted, run: staygone reconcile "
                  + ledger.name()));
    } else if (result == DeletionCheck.Result.NO_CANARY) {
      ledger.update(tx -> offerWaiver(tx, ledger.name(), halt));
      run.note(
          Problem.failed(
              "No record of source '%s' is left to be a canary, which the halt did not say."
                  .formatted(ledger.name()),
              "To waive that check, approve it again: staygone review approve " + key));
    } else if (deletions.unknown() > 0) {
      run.note(
          Problem.failed(
              "Source '%s' gave no answer about %d candidates, so the halt stands for those."
                  .formatted(ledger.name(), deletions.unknown()),
              "Approve it again once the source answers: staygone review approve " + key));
    } else if (result == DeletionCheck.Result.PASSED) {
      ledger.update(
          tx ->
              Halts.in(tx)
                  .find(halt.number())
                  .ifPresent(current -> lift(tx, ledger.name(), current, deletions.deleted())));
    }
  }

  private static Iterable<List<FetchRequest>> candidates(SourceLedger ledger, Halt halt) {
    return Pagination.pages(
        Hash.ZERO,
        after ->
            ledger.read(tx -> Halts.in(tx).candidates(halt, after, LedgerDeletions.BLOCK)).stream()
                .map(Halts.Candidate::request)
                .toList(),
        FetchRequest::key);
  }

  private static void offerWaiver(WriteTransaction tx, String source, Halt halt) {
    Halts.in(tx)
        .find(halt.number())
        .ifPresent(current -> Halts.in(tx).put(current.waivingCanaries()));
    HaltAlerts.updateAlert(tx, source);
  }

  private static void lift(WriteTransaction tx, String source, Halt halt, long deleted) {
    Pass pass = halt.pass();
    if (pass != null) {
      Set<Integer> buckets =
          Buckets.in(tx).all().stream()
              .filter(bucket -> bucket.halt() == halt.number())
              .map(Bucket::id)
              .collect(Collectors.toSet());
      boolean complete =
          halt.restDone()
              && PassCompletion.record(tx, new HaltAlerts.Origin(pass, buckets, halt.proves()));
      var figures =
          new PassLog.Figures(
              buckets.size(),
              false,
              0,
              halt.findings().candidates(),
              halt.findings().cap(),
              deleted,
              PassLog.Effort.NONE);
      PassLog.in(tx).add(pass, PassLog.Ending.APPROVED, figures, complete ? halt.proves() : null);
    }
    Halts.in(tx).remove(halt);
    HaltAlerts.updateAlert(tx, source);
  }

  /** Deletes nothing and proves nothing. The next pass halts again if the cause is still there. */
  public static void dismiss(SourceLedger ledger, Halt halt, Operator operator) {
    ledger.update(
        tx -> {
          tx.decisions()
              .add(operator, Decisions.Action.DISMISS, HaltAlerts.keyOf(ledger.name(), halt), null);
          if (halt.pass() == null) {
            tx.pendingFetches().postponeSuspects();
          }
          Halts.in(tx).remove(halt);
          HaltAlerts.updateAlert(tx, ledger.name());
        });
  }
}
