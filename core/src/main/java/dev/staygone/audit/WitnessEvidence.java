package dev.staygone.audit;

import dev.staygone.deletion.DeletionCheck;
import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Body;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.sync.PullSettings;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The evidence for a source that cannot be listed or probed: only a witness shows that a record is
 * gone.
 *
 * @param pushed false for a source that has left the config, whose records may have changed or
 *     returned since
 */
record WitnessEvidence(SourceLedger source, boolean pushed) implements SourceEvidence {
  private static final FetchAnswer NOT_KNOWN =
      new FetchAnswer.Present(
          new RecordContent("", new Body.Unusable("The source has left the config."), Map.of()),
          Readers.NO_ONE,
          null);

  @Override
  public PullSettings.Cap cap() {
    return PullSettings.Cap.DEFAULT;
  }

  @Override
  public Presence presence(FetchRequest stored, @Nullable LedgerRecord record) {
    return record == null ? Presence.UNSEEN : Presence.MATCHED;
  }

  @Override
  public Iterable<List<FetchRequest>> records() {
    return pushed ? new LedgerRecords(source).live() : List.of();
  }

  @Override
  public boolean isFinal(DeletionCause cause) {
    return pushed || SourceEvidence.super.isFinal(cause);
  }

  @Override
  public DeletionCheck check(List<FetchRequest> matched, boolean deleted) {
    return DeletionCheck.withoutSource();
  }

  @Override
  public void fetch(List<FetchRequest> records, BiConsumer<FetchRequest, FetchAnswer> answers) {
    if (pushed) {
      new LedgerRecords(source).read(records, answers);
    } else {
      records.forEach(record -> answers.accept(record, NOT_KNOWN));
    }
  }
}
