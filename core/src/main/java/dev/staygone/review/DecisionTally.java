package dev.staygone.review;

import dev.staygone.ledger.ChangeResult;
import dev.staygone.ledger.OutcomeCounts;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.sync.Counts;
import dev.staygone.sync.PullRun;
import java.util.ArrayList;
import java.util.List;

/** Collects the results of one {@link ReviewDecision} for its report. */
final class DecisionTally {
  private static final int MAX_LISTED = 1000;

  private final List<ReviewDecision.Decided> listed = new ArrayList<>();
  private final OutcomeCounts counts = new OutcomeCounts();
  private final List<Advice> problems = new ArrayList<>();
  private long decided;

  void addItem(ReviewItem item, DecisionResult result) {
    decided += result == DecisionResult.UNANSWERED ? 0 : 1;
    if (listed.size() < MAX_LISTED) {
      listed.add(new ReviewDecision.Decided(item.key(), item.id(), result));
    }
  }

  /** Counts a change that went through the gate, and returns it as the item's result. */
  DecisionResult addChange(ChangeResult change) {
    counts.add(change.outcome());
    return DecisionResult.of(change.outcome());
  }

  void addRun(PullRun run) {
    counts.add(run.counts());
    run.problems().forEach(this::addProblem);
  }

  void addProblem(Problem problem) {
    problems.add(Advice.of(problem));
  }

  ReviewDecision.Report report() {
    return new ReviewDecision.Report(
        decided, Counts.of(counts), listed, problems.stream().distinct().toList());
  }
}
