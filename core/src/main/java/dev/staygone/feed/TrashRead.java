package dev.staygone.feed;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Progress;
import dev.staygone.spi.Source;
import dev.staygone.sync.Run;
import java.util.List;

/** Reads a source's trash, and asks about what is in it and still live here. */
public final class TrashRead {
  private TrashRead() {}

  public static void of(Run run, Source.Trash trash, Runnable afterDeletions) {
    SourceLedger ledger = run.ledger();
    Signals signals = new Signals(run, "trash", afterDeletions);
    try (Progress.Task progress = run.progress("trash", -1)) {
      trash.list(
          ids -> {
            ids.forEach(run::checkId);
            List<Hash> keys = ids.stream().map(ledger::keyOf).toList();
            signals.ask(
                ledger.read(tables -> tables.records().find(keys)).values().stream()
                    .filter(LedgerRecord::isLive)
                    .map(Question::about)
                    .toList(),
                false);
            progress.advance(ids.size());
          });
    }
    signals.finish();
  }
}
