package dev.staygone.window;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.ledger.AuditLog;
import dev.staygone.ledger.Catalog;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Window;
import dev.staygone.spi.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * How long something else may have been writing one source's records into one store unseen.
 *
 * @param since when the store was last known to be clean
 * @param filled false for a store that nothing was delivered to
 */
public record AuditAge(Instant since, boolean filled, AuditLog.Standing standing, Window window) {
  public static AuditAge read(Mirror mirror, Tables tables, Catalog.SinkEntry store) {
    AuditLog.Standing standing = tables.audits().standing(store.id());
    Instant began =
        Collections.max(
            List.of(
                tables.state().addedAt(), requireNonNullElse(store.createdAt(), Instant.EPOCH)));
    return new AuditAge(
        requireNonNullElse(standing.cleanAt(), began),
        store.store() != null,
        standing,
        mirror.window());
  }

  /**
   * Half of what the window leaves, so that an audit which is missed or slow still ends in time.
   */
  public Duration longestCadence() {
    return window.longestCadence(Duration.ZERO).dividedBy(2);
  }

  public boolean isOlderThan(Duration age, Instant now) {
    return filled && Timer.hasPassed(since, age, now);
  }

  /** Whether the window is at risk for want of an audit. */
  public boolean isLate(Instant now) {
    return filled && now.isAfter(since.plus(window.longestCadence(Duration.ZERO)));
  }
}
