package dev.staygone.reconcile.tables;

import dev.staygone.ledger.LedgerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A part of a source that is listed on its own.
 *
 * @param complete its last complete pass
 * @param open a later pass that is running, or did not complete
 * @param checkpoint how far the open pass's listing came
 * @param halt the number of the halt that its last listing led to, or 0
 * @param owed the number at which a pass was called for ahead of its turn, or 0 once one has begun
 */
public record Bucket(
    int id,
    String name,
    @Nullable Pass complete,
    @Nullable Pass open,
    @Nullable Checkpoint checkpoint,
    long halt,
    long owed) {
  /**
   * The ID of a source's only bucket. Where there are several, a record with this has no place yet.
   */
  public static final int WHOLE = LedgerRecord.NO_BUCKET;

  public static Bucket fresh(int id, String name) {
    return new Bucket(id, name, null, null, null, 0, 0);
  }

  /**
   * A point from which a listing can go on.
   *
   * @param bytes how much of the listing on disk is good
   * @param resumeAt the source's token, or null to begin
   * @param listed whether this bucket's listing has reached its end
   */
  public record Checkpoint(long bytes, @Nullable String resumeAt, boolean listed) {}
}
