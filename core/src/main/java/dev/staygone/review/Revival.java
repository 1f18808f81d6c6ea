package dev.staygone.review;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Reply;
import dev.staygone.ledger.Transaction;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * Brings a pulled source's records back on a person's word, but only as the source has them now.
 */
final class Revival {
  private Revival() {}

  /**
   * Asks the source about each question, and logs each decision under its subject.
   *
   * @param stands whether a decision still holds when its answer is committed
   */
  static Map<Hash, Result> ask(
      Run run,
      Map<Question, String> subjects,
      Operator operator,
      Decisions.Action action,
      BiPredicate<Transaction, Question> stands) {
    Asker asker = new Asker(run, operator.actor());
    Map<Hash, Result> results = new HashMap<>();
    List<Question> open = List.copyOf(subjects.keySet());
    for (int round = 0; round < Asker.ROUNDS && !open.isEmpty(); round++) {
      asker.fetch(
          open,
          reply -> {
            Hash key = reply.question().key();
            String subject = requireNonNull(subjects.get(reply.question()));
            if (reply.said() instanceof Reply.Present) {
              run.ledger()
                  .write(
                      tx ->
                          stands.test(tx, reply.question())
                              ? tx.operatorGate(operator).restoreFrom(reply, action, subject)
                              : Optional.of(Outcome.UNCHANGED))
                  .ifPresent(
                      outcome -> {
                        run.tally().add(outcome);
                        results.put(key, Result.of(outcome));
                      });
            } else if (reply.said() instanceof Reply.Unknown unknown) {
              run.note(
                  Problem.failed(
                      "Source '%s' gave no usable answer: %s."
                          .formatted(run.ledger().name(), unknown.reason()),
                      "Check that it is up and that its credentials work, then try again."));
              results.put(key, Result.UNANSWERED);
            } else {
              run.ledger().update(tx -> tx.decisions().add(tx, operator, action, subject, key));
              asker.admit(reply);
              results.put(key, Result.GONE);
            }
          });
      asker.finish();
      open = open.stream().filter(question -> !results.containsKey(question.key())).toList();
    }
    for (Question question : open) {
      run.note(Problem.failed("Other jobs kept overtaking the source's answer.", "Try again."));
      results.put(question.key(), Result.UNANSWERED);
    }
    return results;
  }
}
