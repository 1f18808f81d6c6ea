package dev.staygone.feed;

import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Question;
import dev.staygone.reconcile.Suspects;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Run;
import java.util.List;

/**
 * Asks about what a feed or a trash listing names, and removes what is gone as the read goes on.
 */
final class Signals {
  private final Run run;
  private final Asker asker;
  private final Runnable afterDeletions;
  private long asked;
  private long nextAttempt;

  Signals(Run run, String actor, Runnable afterDeletions) {
    this.run = run;
    this.asker = new Asker(run, actor);
    this.afterDeletions = afterDeletions;
  }

  /**
   * On return each answer, or its open question, is committed. See {@link Asker#sift} for the flag.
   */
  void ask(List<Question> questions, boolean listed) {
    for (int from = 0; from < questions.size(); from += Paged.SIZE) {
      List<Question> page =
          asker.sift(
              questions.subList(from, Math.min(questions.size(), from + Paged.SIZE)), listed);
      if (!page.isEmpty()) {
        asker.ask(page);
        asked += page.size();
        if (asked >= nextAttempt) {
          // Each attempt goes through all that is waiting, so failed ones must grow rarer.
          nextAttempt = isHalted() || !new Suspects(run).confirmSoFar() ? 2 * asked : 0;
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
      new Suspects(run).confirm();
      afterDeletions.run();
    }
  }

  private boolean isHalted() {
    return run.ledger().read(tables -> tables.halts().all()).stream()
        .anyMatch(halt -> halt.pass() == null);
  }
}
