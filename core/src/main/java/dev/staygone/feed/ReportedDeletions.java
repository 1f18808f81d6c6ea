package dev.staygone.feed;

import dev.staygone.deletion.UnconfirmedDeletions;
import dev.staygone.deletion.tables.Halts;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.storage.Pagination;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.RecordFetcher;
import dev.staygone.work.Batches;
import java.util.List;

/**
 * Asks about what a feed or a trash listing names, and removes what is gone as the read goes on.
 */
final class ReportedDeletions {
  private final PullRun run;
  private final RecordFetcher fetcher;
  private final Runnable afterDeletions;
  private long asked;
  private long nextAttempt;

  ReportedDeletions(PullRun run, RecordFetcher fetcher, Runnable afterDeletions) {
    this.run = run;
    this.fetcher = fetcher;
    this.afterDeletions = afterDeletions;
  }

  /**
   * On return each answer, or its open question, is committed. See {@link
   * RecordFetcher#skipUnchanged} for the flag.
   */
  void ask(List<FetchRequest> questions, boolean listed) {
    for (List<FetchRequest> batch : Batches.of(questions, Pagination.SIZE)) {
      List<FetchRequest> page = fetcher.skipUnchanged(batch, listed);
      if (!page.isEmpty()) {
        fetcher.fetchAndApply(page);
        asked += page.size();
        if (asked >= nextAttempt) {
          // Each attempt goes through all that is waiting, so failed ones must grow rarer.
          nextAttempt = isHalted() || !new UnconfirmedDeletions(run).confirmSoFar() ? 2 * asked : 0;
        }
        afterDeletions.run();
      }
    }
  }

  /**
   * Halts over the removals that could not go through. A halt that stands is left to the next sync.
   */
  void finish() {
    if (nextAttempt > 0 && !isHalted()) {
      new UnconfirmedDeletions(run).confirm();
      afterDeletions.run();
    }
  }

  private boolean isHalted() {
    return run.ledger().read(transaction -> Halts.in(transaction).all()).stream()
        .anyMatch(halt -> halt.pass() == null);
  }
}
