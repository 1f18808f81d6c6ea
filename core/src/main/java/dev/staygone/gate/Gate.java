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
  public static Verdict judge(Change change, Standing standing) {
    if (standing instanceof Standing.Erased) {
      return new Verdict.Reject(Reason.ERASED);
    }
    Long generation = change.generation();
    if (generation == null) {
      return new Verdict.Hold(Reason.NO_GENERATION);
    }
    return change instanceof Change.Write write
        ? judgeWrite(write, generation, standing)
        : judgeDelete(generation, standing);
  }

  /**
   * Judges a pulled source's answer, whose generation is the number drawn before the question.
   *
   * @param latestPass the number at which the latest reconciliation pass began
   * @param versionFell whether the source's ordered version is lower than the live record's
   */
  public static Verdict judgeAnswer(
      Change answer, Standing standing, long latestPass, boolean versionFell) {
    if (standing instanceof Standing.Erased) {
      return new Verdict.Reject(Reason.ERASED);
    }
    long number = requireNonNull(answer.generation());
    // It removes nothing, and its witness is what stops an older read that is still on its way.
    boolean goneAndNotLive =
        answer instanceof Change.Delete && !(standing instanceof Standing.Live);
    // An answer from before the pass could add a record that the pass was too early to miss.
    if (!goneAndNotLive && (number <= generationOf(standing) || number <= latestPass)) {
      return new Verdict.AskAgain();
    }
    if (answer instanceof Change.Write write) {
      if (versionFell) {
        return new Verdict.Reject(Reason.BEHIND_LIVE);
      }
      if (isNothingNew(write, standing)) {
        return new Verdict.Unchanged();
      }
    }
    return judge(answer, standing);
  }

  /** Judges a change that a person vouches for. That answers every hold, and no rejection. */
  public static Verdict judgeApproved(Change change, Standing standing) {
    Long presented = change.generation();
    long generation = presented == null ? generationOf(standing) : presented;
    Verdict verdict = judge(change, standing);
    if (!(verdict instanceof Verdict.Hold)) {
      return verdict;
    }
    return change instanceof Change.Write
        ? new Verdict.Apply(generation)
        : new Verdict.Delete(generation);
  }

  private static Verdict judgeWrite(Change.Write write, long generation, Standing standing) {
    Witness lastDeletion = lastDeletionOf(standing);
    if (lastDeletion != null && lastDeletion.covers(generation)) {
      return new Verdict.Reject(Reason.OLDER_THAN_WITNESS);
    }
    if (standing instanceof Standing.Deleted && write.marker() != Change.Marker.TRUSTED) {
      return new Verdict.Hold(
          write.marker() == Change.Marker.NONE ? Reason.UNCLEAR_INTENT : Reason.UNTRUSTED_MARKER);
    }
    if (standing instanceof Standing.Live live) {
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

  private static Verdict judgeDelete(long generation, Standing standing) {
    if (standing instanceof Standing.Live live && generation < live.generation()) {
      return new Verdict.Reject(Reason.BEHIND_LIVE);
    }
    return new Verdict.Delete(
        standing instanceof Standing.Deleted deleted
            ? Math.max(generation, deleted.witness().generation())
            : generation);
  }

  private static boolean isStale(Change.Reference reference) {
    if (!(reference.parent() instanceof Standing.Live live)) {
      return !(reference.parent() instanceof Standing.Nothing);
    }
    Witness deletion = live.lastDeletion();
    Long read = reference.generationRead();
    return deletion != null && (read == null || deletion.covers(read));
  }

  /** The source still has what we have, or what an operator has already chosen to delete. */
  private static boolean isNothingNew(Change.Write write, Standing standing) {
    if (standing instanceof Standing.Deleted deleted) {
      return deleted.witness().cause() == Cause.OPERATOR && deleted.digest().equals(write.digest());
    }
    return standing instanceof Standing.Live live && live.digest().equals(write.digest());
  }

  private static long generationOf(Standing standing) {
    if (standing instanceof Standing.Deleted deleted) {
      return deleted.witness().generation();
    }
    return standing instanceof Standing.Live live ? live.generation() : 0;
  }

  private static @Nullable Witness lastDeletionOf(Standing standing) {
    if (standing instanceof Standing.Deleted deleted) {
      return deleted.witness();
    }
    return standing instanceof Standing.Live live ? live.lastDeletion() : null;
  }
}
