package dev.staygone.sync;

import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.spi.Source;
import dev.staygone.work.Progress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a source's change list. An event proves nothing: it only names a record to fetch. */
public final class ChangeListReader {
  private ChangeListReader() {}

  /** The cursor moves only after each event's result, or a pending fetch for it, is committed. */
  public static void read(PullRun run, Source.ChangeList changes) {
    SourceLedger ledger = run.ledger();
    RecordFetcher fetcher = new RecordFetcher(run, "changes");
    String cursor = ledger.read(ReadTransaction::state).cursor();
    try (Progress.Task progress = run.progress("changes", -1)) {
      String next =
          changes.read(
              cursor,
              events -> {
                fetcher.fetchAndApply(fetcher.skipUnchanged(requestsFor(run, events), false));
                progress.advance(events.size());
              });
      if (!next.equals(cursor)) {
        ledger.update(tx -> tx.moveCursor(next));
      }
    }
  }

  public static List<FetchRequest> requestsFor(PullRun run, List<Source.Event> events) {
    Map<String, SourceVersion> named = new LinkedHashMap<>();
    for (Source.Event event : events) {
      run.checkId(event.id());
      // If two events give different versions, neither is used to skip the fetch.
      named.merge(
          event.id(),
          SourceVersion.of(event.version()),
          (one, other) -> one.equals(other) ? one : SourceVersion.NONE);
    }
    return named.entrySet().stream()
        .map(
            one -> new FetchRequest(run.ledger().keyOf(one.getKey()), one.getKey(), one.getValue()))
        .toList();
  }
}
