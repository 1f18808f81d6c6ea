package dev.staygone.sync;

import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Version;
import dev.staygone.spi.Progress;
import dev.staygone.spi.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a source's change list. An event only names an ID to ask about. */
public final class Changes {
  private Changes() {}

  /** The cursor moves only once every event's answer, or its queued question, is committed. */
  public static void read(Run run, Source.ChangeList changes) {
    SourceLedger ledger = run.ledger();
    Asker asker = new Asker(run, "changes");
    String cursor = ledger.read(Tables::state).cursor();
    try (Progress.Task progress = run.progress("changes", -1)) {
      String next =
          changes.read(
              cursor,
              events -> {
                asker.ask(asker.sift(questions(run, events), false));
                progress.advance(events.size());
              });
      if (!next.equals(cursor)) {
        ledger.update(tx -> tx.moveCursor(next));
      }
    }
  }

  public static List<Question> questions(Run run, List<Source.Event> events) {
    Map<String, Version> named = new LinkedHashMap<>();
    for (Source.Event event : events) {
      run.checkId(event.id());
      // Events that disagree prove no version, so the record is asked about.
      named.merge(
          event.id(),
          Version.of(event.version()),
          (one, other) -> one.equals(other) ? one : Version.NONE);
    }
    return named.entrySet().stream()
        .map(one -> new Question(run.ledger().keyOf(one.getKey()), one.getKey(), one.getValue()))
        .toList();
  }
}
