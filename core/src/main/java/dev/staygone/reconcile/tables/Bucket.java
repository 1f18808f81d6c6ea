package dev.staygone.reconcile.tables;

import dev.staygone.ledger.LedgerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A part of a source that is listed on its own.
 *
 * @param complete its last complete pass
 * @param open a later pass that is running, or did not complete
 * @param checkpoint how far the open pass's listing got
 * @param halt the number of the halt that its last listing led to, or 0
 * @param demanded the sequence number at which an early pass was demanded, or 0 once one has begun
 */
public record Bucket(
    int id,
    String name,
    @Nullable Pass complete,
    @Nullable Pass open,
    @Nullable Checkpoint checkpoint,
    long halt,
    long demanded) {
  /**
   * The ID of a source's only bucket. If there are several, it marks a record with no bucket yet.
   */
  public static final int WHOLE = LedgerRecord.NO_BUCKET;

  public static Bucket fresh(int id, String name) {
    return new Bucket(id, name, null, null, null, 0, 0);
  }

  /**
   * A point from which a listing can resume.
   *
   * @param bytes how much of the listing on disk is valid
   * @param resumeAt the source's token, or null to start from the beginning
   * @param listed whether this bucket's listing has reached its end
   */
  public record Checkpoint(long bytes, @Nullable String resumeAt, boolean listed) {}
}
