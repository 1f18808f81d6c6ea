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
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link DeletionCheck} on records in a store that another pipeline writes. The caller says
 * what counts as gone or stale, and how rows are removed. An instance serves one run.
 */
public final class ForeignDeletions {
  /** Small, so that a record is removed soon after its probe and is rarely recreated in between. */
  public static final int BLOCK = 500;

  private final DeletionCheck check;
  private final FetchRequestSpill candidates;
  private final Probe probe;
  private final Consumer<Confirmed> report;
  private final Progress.Task progress;
  private final ProbeCounts spared = new ProbeCounts();
  private final List<FetchRequest> remembered = new ArrayList<>();
  private long found;

  /**
   * A candidate with rows that should go.
   *
   * @param cause why it is gone, or null if it exists and the rows are stale
   */
  public record Confirmed(FetchRequest request, @Nullable DeletionCause cause, long rows) {
    public Hash key() {
      return request.key();
    }
  }

  /** Decides which candidates have rows that should go. */
  public interface Probe {
    /**
     * Returns those in key order, and counts the answers that show no record to be gone.
     *
     * @param again whether these candidates were probed before
     */
    List<Confirmed> confirm(List<FetchRequest> block, ProbeCounts spared, boolean again);
  }

  /**
   * Prepares a check.
   *
   * @param report is given each candidate that is confirmed, once, before it is removed
   */
  public ForeignDeletions(
      DeletionCheck check,
      FetchRequestSpill candidates,
      Probe probe,
      Consumer<Confirmed> report,
      Progress.Task progress) {
    this.check = check;
    this.candidates = candidates;
    this.probe = probe;
    this.report = report;
    this.progress = progress;
  }

  /** Probes every candidate, and acts on each block as soon as it is confirmed. */
  public DeletionCheck.Result confirmAll(Consumer<List<Confirmed>> action) {
    return check.run(
        candidates.pages(BLOCK).iterator(),
        block -> {
          List<Confirmed> confirmed = probe.confirm(block, spared, false);
          progress.advance(block.size());
          return confirmed;
        },
        confirmed -> {
          found += confirmed.size();
          confirmed.forEach(report);
          action.accept(confirmed);
          return true;
        });
  }

  /** Probes every candidate, and remembers the confirmed ones while they are within the cap. */
  public DeletionCheck.Result count(long cap) {
    return confirmAll(
        confirmed -> {
          if (found <= cap) {
            confirmed.forEach(one -> remembered.add(one.request()));
          }
        });
  }

  /** Probes again what {@link #count} remembered, since that may be long ago, and acts on it. */
  public DeletionCheck.Result confirmAgain(Consumer<List<Confirmed>> action) {
    return check.run(
        Batches.of(remembered, BLOCK).iterator(),
        block -> probe.confirm(block, new ProbeCounts(), true),
        confirmed -> {
          action.accept(confirmed);
          return true;
        });
  }

  /** How many candidates were confirmed. */
  public long found() {
    return found;
  }

  /** The answers that showed no record to be gone. */
  public ProbeCounts spared() {
    return spared;
  }
}
