package dev.staygone.window;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.audit.tables.AuditLog;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.Window;
import dev.staygone.spi.internal.Cooldown;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * How long it has been since an audit found one source's records in one store clean.
 *
 * @param since when the store was last known to be clean
 * @param filled false for a store that nothing was delivered to
 */
public record AuditAge(Instant since, boolean filled, AuditLog.Proof proof, Window window) {
  public static AuditAge read(
      RegisteredSource source, ReadTransaction tx, SourceCatalog.SinkEntry store) {
    AuditLog.Proof proof = AuditLog.in(tx).proof(store.id());
    Instant began =
        Collections.max(
            List.of(tx.state().addedAt(), requireNonNullElse(store.createdAt(), Instant.EPOCH)));
    return new AuditAge(
        requireNonNullElse(proof.cleanAt(), began), store.store() != null, proof, source.window());
  }

  /**
   * Half of the time that the window allows, so that one missed or slow audit does not breach it.
   */
  public Duration longestCadence() {
    return window.longestCadence(Duration.ZERO).dividedBy(2);
  }

  public boolean isOlderThan(Duration age, Instant now) {
    return filled && Cooldown.hasPassed(since, age, now);
  }

  /** Whether the audit is so overdue that the window is at risk. */
  public boolean isLate(Instant now) {
    return filled && now.isAfter(since.plus(window.longestCadence(Duration.ZERO)));
  }
}
