package dev.staygone.app.operations;

import dev.staygone.audit.ForeignSink;
import dev.staygone.engine.Engine;
import dev.staygone.erase.Mentions;
import dev.staygone.work.Progress;
import java.util.Map;

/** Finds every record that holds a text, so that an operator can choose what to erase. */
public final class MentionOperations {
  private final Engine engine;
  private final Map<String, ForeignSink> unmanagedSinks;

  MentionOperations(Engine engine, Map<String, ForeignSink> unmanagedSinks) {
    this.engine = engine;
    this.unmanagedSinks = unmanagedSinks;
  }

  /** Throws if the text is too short or too long to search for. */
  public static void checkText(String text) {
    Mentions.check(text);
  }

  public Mentions.Found find(String text, Progress progress) {
    return new Mentions(
            engine, Map.of(SnapshotFiles.NAME, new SnapshotFiles(engine)), unmanagedSinks)
        .find(text, progress);
  }

  /** A new, empty set of background searches. The caller closes it. */
  public MentionSearches newSearches() {
    return new MentionSearches(engine.ledger(), this);
  }
}
