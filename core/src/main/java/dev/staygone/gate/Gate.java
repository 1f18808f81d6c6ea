package dev.staygone.gate;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Decides, and does nothing else. Call it inside the transaction that locks and writes the record:
 * a verdict that is applied later races with a deletion.
 */
public final class Gate {
  private Gate() {}

  /** Judges a writer's change. The first rule that matches wins. */
  public static Verdict judge(Change change, RecordState state) {
    if (state instanceof RecordState.Erased) {
      return new Verdict.Reject(Reason.ERASED);
    }
    Long generation = change.generation();
    if (generation == null) {
      return new Verdict.Hold(Reason.NO_GENERATION);
    }
    return change instanceof Change.Write write
        ? judgeWrite(write, generation, state)
        : judgeDelete(generation, state);
  }

  /**
   * Judges a fetch result. Its generation is the sequence number that was taken before the fetch.
   *
   * @param latestPass the sequence number at which the latest reconciliation pass began
   * @param versionFell whether the source's ordered version is lower than the live record's
   */
  public static Verdict judgeAnswer(
      Change answer, RecordState state, long latestPass, boolean versionFell) {
    if (state instanceof RecordState.Erased) {
      return new Verdict.Reject(Reason.ERASED);
    }
    long number = requireNonNull(answer.generation());
    // Such a result removes nothing, and its witness stops an older fetch that is still under way.
    boolean goneAndNotLive =
        answer instanceof Change.Delete && !(state instanceof RecordState.Live);
    // A result from before the pass could add a deleted record after the pass has checked for it.
    if (!goneAndNotLive && (number <= generationOf(state) || number <= latestPass)) {
      return new Verdict.FetchAgain();
    }
    if (answer instanceof Change.Write write) {
      if (versionFell) {
        return new Verdict.Reject(Reason.BEHIND_LIVE);
      }
      if (isNothingNew(write, state)) {
        return new Verdict.Unchanged();
      }
    }
    return judge(answer, state);
  }

  /** Judges a change that an operator approved. Approval overrides a hold, but not a rejection. */
  public static Verdict judgeApproved(Change change, RecordState state) {
    Long presented = change.generation();
    long generation = presented == null ? generationOf(state) : presented;
    Verdict verdict = judge(change, state);
    if (!(verdict instanceof Verdict.Hold)) {
      return verdict;
    }
    return change instanceof Change.Write
        ? new Verdict.Apply(generation)
        : new Verdict.Delete(generation);
  }

  private static Verdict judgeWrite(Change.Write write, long generation, RecordState state) {
    Witness lastDeletion = lastDeletionOf(state);
    if (lastDeletion != null && lastDeletion.covers(generation)) {
      return new Verdict.Reject(Reason.OLDER_THAN_WITNESS);
    }
    if (state instanceof RecordState.Deleted && write.marker() != Change.Marker.TRUSTED) {
      return new Verdict.Hold(
          write.marker() == Change.Marker.NONE ? Reason.UNCLEAR_INTENT : Reason.UNTRUSTED_MARKER);
    }
    if (state instanceof RecordState.Live live) {
      if (generation < live.generation()) {
        return new Verdict.Reject(Reason.BEHIND_LIVE);
      }
      if (generation == live.generation()) {
        return write.digest().equals(live.digest())
            ? new Verdict.Unchanged()
            : new Verdict.Hold(Reason.CONFLICT);
      }
    }
    Change.Reference parent = write.parent();
    return parent != null && isStale(parent)
        ? new Verdict.Hold(Reason.STALE_REFERENCE)
        : new Verdict.Apply(generation);
  }

  private static Verdict judgeDelete(long generation, RecordState state) {
    if (state instanceof RecordState.Live live && generation < live.generation()) {
      return new Verdict.Reject(Reason.BEHIND_LIVE);
    }
    return new Verdict.Delete(
        state instanceof RecordState.Deleted deleted
            ? Math.max(generation, deleted.witness().generation())
            : generation);
  }

  private static boolean isStale(Change.Reference reference) {
    if (!(reference.parent() instanceof RecordState.Live live)) {
      return !(reference.parent() instanceof RecordState.Nothing);
    }
    Witness deletion = live.lastDeletion();
    Long read = reference.generationRead();
    return deletion != null && (read == null || deletion.covers(read));
  }

  /** The source has the live content, or the content that an operator already deleted. */
  private static boolean isNothingNew(Change.Write write, RecordState state) {
    if (state instanceof RecordState.Deleted deleted) {
      return deleted.witness().cause() == DeletionCause.OPERATOR
          && deleted.digest().equals(write.digest());
    }
    return state instanceof RecordState.Live live && live.digest().equals(write.digest());
  }

  private static long generationOf(RecordState state) {
    if (state instanceof RecordState.Deleted deleted) {
      return deleted.witness().generation();
    }
    return state instanceof RecordState.Live live ? live.generation() : 0;
  }

  private static @Nullable Witness lastDeletionOf(RecordState state) {
    if (state instanceof RecordState.Deleted deleted) {
      return deleted.witness();
    }
    return state instanceof RecordState.Live live ? live.lastDeletion() : null;
  }
}
