package dev.staygone.audit;

import dev.staygone.deletion.DeletionCheck;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.sync.PullSettings;
import dev.staygone.workspace.Workspace;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The evidence for an unattended run over a pulled source. The ledger stands in for the listing and
 * the text, so only the records that look wrong are fetched.
 */
final class MirrorEvidence implements SourceEvidence {
  private final RegisteredSource.Pulled source;
  private final Workspace workspace;
  private final SourceProbe probe;
  private final LedgerRecords ledger;

  MirrorEvidence(RegisteredSource.Pulled source, Workspace workspace) {
    this.source = source;
    this.workspace = workspace;
    this.probe = new SourceProbe(source);
    this.ledger = new LedgerRecords(source.ledger());
  }

  @Override
  public PullSettings.Cap cap() {
    return source.pull().cap();
  }

  @Override
  public Presence presence(FetchRequest stored, @Nullable LedgerRecord record) {
    return record != null && record.isLive() ? Presence.MATCHED : Presence.UNLISTED;
  }

  @Override
  public Iterable<List<FetchRequest>> records() {
    return ledger.live();
  }

  /** The ledger deletes a source's last records only once an operator has waived the canaries. */
  @Override
  public DeletionCheck check(List<FetchRequest> matched, boolean deleted) {
    return DeletionCheck.withLiveCanaries(source.run(workspace), deleted);
  }

  @Override
  public void fetch(List<FetchRequest> records, BiConsumer<FetchRequest, FetchAnswer> answers) {
    probe.fetch(records, answers);
  }

  @Override
  public void readKnown(List<FetchRequest> records, BiConsumer<FetchRequest, FetchAnswer> answers) {
    ledger.read(records, answers);
  }

  @Override
  public @Nullable Instant exportTime() {
    return probe.exportTime();
  }
}
