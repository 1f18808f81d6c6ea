package dev.staygone.reconcile.tables;

import dev.staygone.storage.sql.ResultRow;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One reconciliation pass.
 *
 * @param number the sequence number that was taken before its listing began
 * @param asOf the time that it proves once complete: its start, or an export's time if that is
 *     earlier
 */
public record Pass(long number, Instant started, Instant asOf) {
  public static @Nullable Pass read(ResultRow row) throws SQLException {
    Long number = row.numberOrNull();
    Instant started = row.time();
    Instant asOf = row.time();
    return number == null ? null : new Pass(number, started, asOf);
  }
}
