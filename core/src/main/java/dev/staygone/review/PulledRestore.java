package dev.staygone.review;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.FetchResult;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.RecordFetcher;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Restores a pulled source's records for an operator, with the content that the source has now. */
final class PulledRestore {
  private PulledRestore() {}

  /**
   * Fetches each record, restores those that are present, and logs each decision.
   *
   * @param subjects for each record, what the decision log names as the decision's subject
   * @param stillValid checked in the transaction that restores, since the decision may have been
   *     voided during the fetch
   */
  static Map<Hash, DecisionResult> fetchAndRestore(
      PullRun run,
      Map<FetchRequest, String> subjects,
      Operator operator,
      Decisions.Action action,
      BiPredicate<WriteTransaction, FetchRequest> stillValid) {
    RecordFetcher fetcher = new RecordFetcher(run, operator.actor());
    Map<Hash, DecisionResult> results = new HashMap<>();
    List<FetchRequest> open = List.copyOf(subjects.keySet());
    for (int round = 0; round < RecordFetcher.ROUNDS && !open.isEmpty(); round++) {
      fetcher.fetch(
          open,
          result -> {
            Hash key = result.request().key();
            String subject = requireNonNull(subjects.get(result.request()));
            if (result instanceof FetchResult.Present) {
              run.ledger()
                  .write(
                      tx ->
                          stillValid.test(tx, result.request())
                              ? tx.operatorGate(operator).restoreFrom(result, action, subject)
                              : Optional.of(Outcome.UNCHANGED))
                  .ifPresent(
                      outcome -> {
                        run.counts().add(outcome);
                        results.put(key, DecisionResult.of(outcome));
                      });
            } else if (result instanceof FetchResult.Unknown unknown) {
              run.note(
                  Problem.failed(
                      "Source '%s' gave no usable answer: %s."
                          .formatted(run.ledger().name(), unknown.reason()),
                      "Check that it is up and that its credentials work, then try again."));
              results.put(key, DecisionResult.UNANSWERED);
            } else {
              run.ledger().update(tx -> tx.decisions().add(operator, action, subject, key));
              fetcher.admit(result);
              results.put(key, DecisionResult.GONE);
            }
          });
      fetcher.finish();
      open = open.stream().filter(request -> !results.containsKey(request.key())).toList();
    }
    for (FetchRequest request : open) {
      run.note(Problem.failed("Other jobs kept overtaking the source's answer.", "Try again."));
      results.put(request.key(), DecisionResult.UNANSWERED);
    }
    return results;
  }
}
