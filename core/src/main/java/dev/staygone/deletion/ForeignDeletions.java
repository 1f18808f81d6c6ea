package dev.staygone.deletion;

import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.spi.Hash;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.work.Batches;
import dev.staygone.work.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Runs a {@link DeletionCheck} on the IDs in a store that another pipeline writes. The caller says
 * what counts as gone and how a record is removed. An instance serves one run.
 */
public final class ForeignDeletions {
  /** Small, so that a record is removed soon after its probe and is rarely recreated in between. */
  public static final int BLOCK = 500;

  private final DeletionCheck check;
  private final FetchRequestSpill candidates;
  private final Probe probe;
  private final Consumer<Gone> report;
  private final Progress.Task progress;
  private final ProbeCounts spared = new ProbeCounts();
  private long found;

  /** A candidate that is gone, and why. */
  public record Gone(FetchRequest request, DeletionCause cause) {
    public Hash key() {
      return request.key();
    }
  }

  /** Decides what counts as gone. */
  public interface Probe {
    /** Returns the candidates that are gone, and counts the answers about all others. */
    List<Gone> findGone(List<FetchRequest> block, ProbeCounts spared);
  }

  /**
   * Prepares a check.
   *
   * @param report is given each candidate that is confirmed gone, once, before it is removed
   */
  public ForeignDeletions(
      DeletionCheck check,
      FetchRequestSpill candidates,
      Probe probe,
      Consumer<Gone> report,
      Progress.Task progress) {
    this.check = check;
    this.candidates = candidates;
    this.probe = probe;
    this.report = report;
    this.progress = progress;
  }

  public DeletionCheck.Result reportOnly() {
    return probeAll(gone -> {});
  }

  /** Removes only the approved candidates, however many. They are still probed. */
  public DeletionCheck.Result removeApproved(
      Predicate<Hash> approved, Consumer<List<Gone>> remove) {
    return probeAll(
        gone -> remove.accept(gone.stream().filter(one -> approved.test(one.key())).toList()));
  }

  /** Removes nothing if more candidates than the cap are {@link #unexplained}. */
  public DeletionCheck.Result removeWithin(long cap, Consumer<List<Gone>> remove) {
    if (candidates.count() <= cap) {
      return probeAll(remove);
    }
    // Only the probes can show that filters explain the excess, so removal needs a second round.
    List<FetchRequest> waiting = new ArrayList<>();
    DeletionCheck.Result result =
        probeAll(
            gone -> {
              if (found <= cap) {
                gone.forEach(one -> waiting.add(one.request()));
              }
            });
    if (result != DeletionCheck.Result.PASSED || found == 0) {
      return result;
    }
    if (unexplained() > cap) {
      return DeletionCheck.Result.OVER_LIMIT;
    }
    return check.run(
        Batches.of(waiting, BLOCK).iterator(),
        block -> probe.findGone(block, new ProbeCounts()),
        gone -> {
          remove.accept(gone);
          return true;
        });
  }

  /**
   * The candidates that count against the cap. Records that the source's filters exclude do not:
   * every listing omits them, so they cast no doubt on this one.
   */
  public long unexplained() {
    return candidates.count() - spared.excluded();
  }

  /** How many candidates were confirmed gone. */
  public long found() {
    return found;
  }

  /** The answers about the other candidates. */
  public ProbeCounts spared() {
    return spared;
  }

  private DeletionCheck.Result probeAll(Consumer<List<Gone>> action) {
    return check.run(
        candidates.pages(BLOCK).iterator(),
        block -> {
          List<Gone> gone = probe.findGone(block, spared);
          progress.advance(block.size());
          return gone;
        },
        gone -> {
          found += gone.size();
          gone.forEach(report);
          action.accept(gone);
          return true;
        });
  }
}
