package dev.staygone.reconcile;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.Pass;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Reply;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Progress;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Run;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Steps 4 to 6: probes records that might be gone, between canaries, and deletes those that are.
 */
final class Probes {
  /** How many share one set of canaries. Their answers wait in memory for the second half. */
  static final int BLOCK = 50_000;

  private final Run run;
  private final Asker asker;
  private final Canaries canaries;
  private final @Nullable Pass pass;
  private Predicate<Hash> free = key -> false;
  private long present;
  private long unknown;
  private long deleted;

  /** The pass is the one that did not list them, if that is why they are probed. */
  Probes(Run run, String actor, Canaries canaries, @Nullable Pass pass) {
    this.run = run;
    this.asker = new Asker(run, actor);
    this.canaries = canaries;
    this.pass = pass;
  }

  /** Lets these records go without counting against the allowance. */
  void exempt(Predicate<Hash> keys) {
    free = keys;
  }

  /**
   * Stops at the first block that the canaries or the allowance do not cover, and deletes none of
   * it.
   */
  Canaries.Belief settle(Iterable<List<Question>> blocks, long total) {
    present = 0;
    unknown = 0;
    try (Progress.Task progress = run.progress("probing", total)) {
      for (List<Question> block : blocks) {
        Canaries.Belief belief = settle(block, progress);
        if (belief == Canaries.Belief.UNKNOWN) {
          run.note(
              Problem.failed(
                  "Source '%s' gave no answer about records that should exist, so its word on deletions was not taken."
                      .formatted(run.ledger().name()),
                  "Check that it is up and that its credentials work, then run again."));
        }
        if (belief != Canaries.Belief.BELIEVED) {
          return belief;
        }
      }
      return Canaries.Belief.BELIEVED;
    }
  }

  private Canaries.Belief settle(List<Question> block, Progress.Task progress) {
    Canaries.Belief belief = canaries.before();
    List<Question> open = block;
    Set<Hash> found = new LinkedHashSet<>();
    for (int round = 0;
        round < Asker.ROUNDS && !open.isEmpty() && belief == Canaries.Belief.BELIEVED;
        round++) {
      List<Reply> absent = new ArrayList<>();
      asker.fetch(
          open,
          reply -> {
            progress.advance(1);
            found.remove(reply.question().key());
            if (reply.said() instanceof Reply.Absent) {
              absent.add(reply);
              return;
            }
            if (reply.said() instanceof Reply.Present) {
              found.add(reply.question().key());
            } else {
              unknown++;
            }
            asker.admit(reply);
          });
      open = new ArrayList<>(asker.finish());
      belief = absent.isEmpty() ? belief : canaries.after();
      if (belief == Canaries.Belief.BELIEVED) {
        Optional<List<Question>> tooOld = delete(absent);
        tooOld.ifPresent(open::addAll);
        belief = tooOld.isPresent() ? belief : Canaries.Belief.TOO_MANY;
      }
    }
    present += found.size();
    if (belief == Canaries.Belief.BELIEVED) {
      unknown += open.size();
      asker.giveUpOn(open);
    }
    if (pass != null && !found.isEmpty()) {
      run.ledger().update(tx -> tx.pulledGate("").noteMissed(found, requireNonNull(pass)));
    }
    return belief;
  }

  private Optional<List<Question>> delete(List<Reply> absent) {
    long before = run.tally().of(Outcome.DELETED);
    Optional<List<Question>> tooOld = asker.delete(absent, free);
    deleted += run.tally().of(Outcome.DELETED) - before;
    return tooOld;
  }

  long present() {
    return present;
  }

  long unknown() {
    return unknown;
  }

  long deleted() {
    return deleted;
  }
}
