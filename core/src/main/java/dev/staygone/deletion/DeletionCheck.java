package dev.staygone.deletion;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.FetchResult;
import dev.staygone.ledger.Outcome;
import dev.staygone.reconcile.tables.Pass;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.RecordFetcher;
import dev.staygone.work.Progress;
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
public final class DeletionCheck {
  /** How many share one set of canaries. Their answers wait in memory for the second half. */
  public static final int BLOCK = 50_000;

  private final PullRun run;
  private final RecordFetcher fetcher;
  private final Canaries canaries;
  private final @Nullable Pass pass;
  private Predicate<Hash> free = key -> false;
  private long present;
  private long unknown;
  private long deleted;

  /** The pass is the one that did not list them, if that is why they are probed. */
  public DeletionCheck(PullRun run, String actor, Canaries canaries, @Nullable Pass pass) {
    this.run = run;
    this.fetcher = new RecordFetcher(run, actor);
    this.canaries = canaries;
    this.pass = pass;
  }

  /** Lets these records go without counting against the allowance. */
  public void exempt(Predicate<Hash> keys) {
    free = keys;
  }

  /**
   * Stops at the first block that the canaries or the allowance do not cover, and deletes none of
   * it.
   */
  public Canaries.Belief settle(Iterable<List<FetchRequest>> blocks, long total) {
    present = 0;
    unknown = 0;
    try (Progress.Task progress = run.progress("probing", total)) {
      for (List<FetchRequest> block : blocks) {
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

  private Canaries.Belief settle(List<FetchRequest> block, Progress.Task progress) {
    Canaries.Belief belief = canaries.before();
    List<FetchRequest> open = block;
    Set<Hash> found = new LinkedHashSet<>();
    for (int round = 0;
        round < RecordFetcher.ROUNDS && !open.isEmpty() && belief == Canaries.Belief.BELIEVED;
        round++) {
      List<FetchResult> absent = new ArrayList<>();
      fetcher.fetch(
          open,
          result -> {
            progress.advance(1);
            found.remove(result.request().key());
            if (result instanceof FetchResult.Absent) {
              absent.add(result);
              return;
            }
            if (result instanceof FetchResult.Present) {
              found.add(result.request().key());
            } else {
              unknown++;
            }
            fetcher.admit(result);
          });
      open = new ArrayList<>(fetcher.finish());
      belief = absent.isEmpty() ? belief : canaries.after();
      if (belief == Canaries.Belief.BELIEVED) {
        Optional<List<FetchRequest>> tooOld = delete(absent);
        tooOld.ifPresent(open::addAll);
        belief = tooOld.isPresent() ? belief : Canaries.Belief.TOO_MANY;
      }
    }
    present += found.size();
    if (belief == Canaries.Belief.BELIEVED) {
      unknown += open.size();
      fetcher.postpone(open);
    }
    if (pass != null && !found.isEmpty()) {
      run.ledger().update(tx -> tx.pulledGate("").noteMissed(found, requireNonNull(pass).number()));
    }
    return belief;
  }

  private Optional<List<FetchRequest>> delete(List<FetchResult> absent) {
    long before = run.counts().of(Outcome.DELETED);
    Optional<List<FetchRequest>> tooOld = fetcher.delete(absent, free);
    deleted += run.counts().of(Outcome.DELETED) - before;
    return tooOld;
  }

  public long present() {
    return present;
  }

  public long unknown() {
    return unknown;
  }

  public long deleted() {
    return deleted;
  }
}
