package dev.staygone.audit;

import dev.staygone.deletion.DeletionCheck;
import dev.staygone.deletion.ForeignDeletions;
import dev.staygone.deletion.ProbeCounts;
import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.sync.PullSettings;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The evidence for a source that cannot be listed or probed: only a witness shows that a record is
 * gone.
 *
 * @param pushed false for a source that has left the config, whose deleted records may have
 *     returned since
 */
record WitnessEvidence(SourceLedger source, boolean pushed) implements SourceEvidence {
  @Override
  public PullSettings.Cap cap() {
    return PullSettings.Cap.DEFAULT;
  }

  @Override
  public void load() {}

  @Override
  public Presence presence(FetchRequest stored, @Nullable LedgerRecord record) {
    return record == null ? Presence.UNSEEN : Presence.MATCHED;
  }

  @Override
  public boolean isFinal(DeletionCause cause) {
    return pushed || cause == DeletionCause.OPERATOR || cause == DeletionCause.ERASURE;
  }

  @Override
  public DeletionCheck check(List<FetchRequest> matched) {
    return DeletionCheck.withoutSource();
  }

  @Override
  public List<ForeignDeletions.Gone> findGone(List<FetchRequest> block, ProbeCounts spared) {
    return List.copyOf(goneByWitness(source, block).values());
  }

  @Override
  public Optional<Listing> listing() {
    return Optional.empty();
  }

  @Override
  public void close() {}
}
