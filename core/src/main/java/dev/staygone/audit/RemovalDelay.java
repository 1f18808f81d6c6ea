package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.tables.Adoptions;
import dev.staygone.audit.tables.DelayedRemovals;
import dev.staygone.deletion.ForeignDeletions;
import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.spi.internal.Cooldown;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether rows that disagree with the source may count as wrong yet.
 *
 * <p>A live source is asked after the store was read, so its answer is the newer of the two. An
 * export or a writer may lag behind the store's pipeline, and the rows would then be the newer.
 * They count once the same rows were seen before the export was made, or for longer than a writer
 * may lag. Apart from that, an adopted store's pipeline gets its {@code stale_grace}.
 */
final class RemovalDelay {
  /** An operator who audits with an export this young has made it for the purpose. */
  private static final Duration FRESH_EXPORT = Duration.ofHours(1);

  private final AuditTarget target;
  private final @Nullable Instant ledgerProof;
  private long delayed;

  /** A record with rows that disagree with the source, and the digest of those rows. */
  record Wrong(ForeignDeletions.Confirmed record, Hash digest) {}

  /** Takes the ledger's proof from before the scan, which an export's time bounds. */
  RemovalDelay(AuditTarget target, @Nullable Instant ledgerProof) {
    this.target = target;
    this.ledgerProof = ledgerProof;
  }

  /** Returns those that count. An unattended run notes the others, so that their wait begins. */
  List<ForeignDeletions.Confirmed> due(
      List<Wrong> found, @Nullable Instant exportTime, boolean again) {
    if (found.isEmpty()) {
      return List.of();
    }
    Map<Wrong, Instant> waiting = target.ledger().read(tx -> waiting(tx, found, exportTime));
    if (target.unattended() && !waiting.isEmpty()) {
      int store = requireNonNull(target.store()).id();
      target
          .ledger()
          .update(
              tx -> {
                Instant proven = Adoptions.in(tx).add(store).checked();
                waiting.forEach(
                    (wrong, since) ->
                        DelayedRemovals.in(tx)
                            .put(
                                store,
                                wrong.record().key(),
                                digestOf(wrong, exportTime),
                                since,
                                proven));
              });
    }
    delayed += again ? 0 : waiting.size();
    return found.stream().filter(wrong -> !waiting.containsKey(wrong)).map(Wrong::record).toList();
  }

  /** Each with the time since which it has waited. */
  private Map<Wrong, Instant> waiting(
      ReadTransaction tx, List<Wrong> found, @Nullable Instant exportTime) {
    Instant now = target.ledger().ledger().now();
    Map<Wrong, Instant> waiting = new LinkedHashMap<>();
    for (Wrong wrong : found) {
      Instant since =
          Optional.ofNullable(target.store())
              .flatMap(
                  store ->
                      DelayedRemovals.in(tx)
                          .since(store.id(), wrong.record().key(), digestOf(wrong, exportTime)))
              .orElse(now);
      boolean due =
          wrong.record().cause() != null
              ? isGhost(tx, wrong, since, exportTime)
              : isStale(tx, wrong, since, exportTime, now);
      if (!due) {
        waiting.put(wrong, since);
      }
    }
    return waiting;
  }

  /** Other rows begin another wait only where they could be newer than the source. */
  private Hash digestOf(Wrong wrong, @Nullable Instant exportTime) {
    return exportTime == null && target.ledger().isPulled() ? Hash.ZERO : wrong.digest();
  }

  private boolean isGhost(
      ReadTransaction tx, Wrong wrong, Instant since, @Nullable Instant exportTime) {
    return !target.unattended()
        || exportTime == null
        || wrong.record().cause() != DeletionCause.SOURCE
        || isExportNewerThan(since)
        || isNewlyDeleted(tx, wrong.record().key());
  }

  /** Rows that appear after a deletion was carried out may belong to a record that is back. */
  private boolean isNewlyDeleted(ReadTransaction tx, Hash key) {
    Instant cleaned =
        Adoptions.in(tx)
            .find(requireNonNull(target.store()).id())
            .map(Adoptions.State::cleanedAt)
            .orElse(Instant.EPOCH);
    return SourceEvidence.deletionOf(tx.records().find(key).orElse(null))
        .filter(witness -> !witness.at().isBefore(cleaned))
        .isPresent();
  }

  private boolean isStale(
      ReadTransaction tx, Wrong wrong, Instant since, @Nullable Instant exportTime, Instant now) {
    if (target.unattended()
        && !Cooldown.hasPassed(since, requireNonNull(target.sink().staleGrace()), now)) {
      return false;
    }
    if (exportTime != null) {
      return isExportNewerThan(since)
          || (!target.unattended() && exportTime.plus(FRESH_EXPORT).isAfter(now));
    }
    if (tx.isPulled()) {
      return true;
    }
    // A pause or a held write keeps the ledger behind its writer for any length of time.
    Duration lag = target.ledger().policy().maxStaleness();
    return lag != null
        && !now.isBefore(since.plus(lag))
        && tx.state().pause().isEmpty()
        && tx.holds().of(wrong.record().key()).isEmpty();
  }

  private boolean isExportNewerThan(Instant time) {
    return ledgerProof != null && ledgerProof.isAfter(time);
  }

  /** How many records did not count yet. */
  long delayed() {
    return delayed;
  }
}
