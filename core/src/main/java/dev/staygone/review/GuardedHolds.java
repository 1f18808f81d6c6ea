package dev.staygone.review;

import dev.staygone.gate.LifecycleState;
import dev.staygone.gate.RecordState;
import dev.staygone.guard.HeldRows;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Problem;
import dev.staygone.spi.RecordContent;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.RecordFetcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Shows and decides the holds that are rows in a guard. The guard decides first, and the ledger
 * then logs that.
 */
final class GuardedHolds {
  private GuardedHolds() {}

  /** Compares the held row with the table's own, since the mirror has only some of its columns. */
  static Optional<ReviewDetail> detail(RegisteredSource source, ReviewItem item, Holds.Hold hold) {
    RecordContent held =
        source
            .ledger()
            .read(
                tx ->
                    tx.holds()
                        .find(hold.number())
                        .map(found -> tx.holds().contentOf(found).decode()))
            .orElse(null);
    return held == null
        ? Optional.empty()
        : HeldRows.using(source, rows -> rows.tableRow(hold))
            .map(
                row ->
                    new ReviewDetail(
                        item,
                        new PinnedReviewKey(item.key(), row.mark()).toString(),
                        "The row is judged again, and written to the source's table unless the gate now rejects it.",
                        "The row is dropped, and the same one is not held again.",
                        null,
                        new ReviewDetail.Side(
                            LifecycleState.LIVE,
                            hold.generation(),
                            hold.actor(),
                            null,
                            view(held.fields())),
                        tableSide(row),
                        true));
  }

  private static ReviewDetail.@Nullable Side tableSide(HeldRows.TableRow row) {
    if (row.state() instanceof RecordState.Live live) {
      return new ReviewDetail.Side(
          LifecycleState.LIVE, live.generation(), null, null, view(row.cells()));
    }
    return row.state() instanceof RecordState.Deleted deleted
        ? new ReviewDetail.Side(
            LifecycleState.DELETED, deleted.witness().generation(), null, null, null)
        : null;
  }

  private static ContentView view(Map<String, String> cells) {
    return new ContentView("", "", cells, List.of());
  }

  static Map<ReviewItem, DecisionResult> decide(
      HoldDecisions decision, RegisteredSource source, Map<ReviewItem, Holds.Hold> holds) {
    Map<ReviewItem, DecisionResult> results = new HashMap<>();
    List<FetchRequest> written = new ArrayList<>();
    HeldRows.using(
        source,
        rows -> {
          holds.forEach(
              (item, hold) -> {
                DecisionResult result = decideOne(decision, rows, item, hold);
                results.put(item, result);
                if (result != DecisionResult.UNANSWERED) {
                  source
                      .ledger()
                      .update(
                          tx -> {
                            tx.guardRefusals().forget(hold);
                            tx.decisions()
                                .add(
                                    decision.operator(),
                                    decision.approve()
                                        ? Decisions.Action.APPROVE
                                        : Decisions.Action.DISMISS,
                                    item.key().toString(),
                                    hold.key());
                          });
                }
                if (result == DecisionResult.APPLIED) {
                  written.add(new FetchRequest(hold.key(), hold.id(), SourceVersion.NONE));
                }
              });
          return true;
        });
    PullRun run = ((RegisteredSource.Pulled) source).run(decision.workspace());
    run.attempt(() -> new RecordFetcher(run, "guard").fetchAndApply(written));
    decision.tally().addRun(run);
    return results;
  }

  private static DecisionResult decideOne(
      HoldDecisions decision, HeldRows rows, ReviewItem item, Holds.Hold hold) {
    try {
      if (!decision.approve()) {
        rows.dismiss(hold);
        return DecisionResult.DISMISSED;
      }
      PinnedReviewKey seen =
          decision.shown().getOrDefault(item.key(), new PinnedReviewKey(item.key(), null));
      return switch (rows.approve(hold, seen.mark())) {
        case APPLIED -> DecisionResult.APPLIED;
        case UNCHANGED -> DecisionResult.UNCHANGED;
        case REJECTED -> DecisionResult.REJECTED;
        case OUTDATED -> throw seen.refusal();
      };
    } catch (Problem problem) {
      if (Thread.currentThread().isInterrupted()) {
        throw problem;
      }
      decision.tally().addProblem(problem);
      return DecisionResult.UNANSWERED;
    }
  }
}
