package dev.staygone.simulator.operations;

import dev.staygone.spi.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A system at one location: what it really holds, and how it misleads those who ask. */
final class Origin {
  final String location;
  final SourceKind kind;
  final List<Source.Event> events = new ArrayList<>();
  final List<Export> exports = new ArrayList<>();

  /** Records that its listing leaves out, and that a fetch finds. */
  final Set<String> unlisted = new TreeSet<>();

  /** Records that it wrongly calls gone, however it is asked, as a lagging replica does. */
  final Set<String> hidden = new TreeSet<>();

  /** The export that lies where the config points. */
  Export export;

  /** A feed's positions before this have expired. */
  int oldestPosition;

  boolean down;

  /** Whether every fetch answers 404, as with a wrong URL or a lost scope. */
  boolean blind;

  /** After how many more fetches that changes, or -1. */
  int fetchesBeforeChange = -1;

  private final Map<String, SourceRecord> docs = new TreeMap<>();
  private final Set<String> everGone = new HashSet<>();

  record Export(Instant time, Map<String, SourceRecord> docs) {}

  Origin(String location, SourceKind kind, Instant now) {
    this.location = location;
    this.kind = kind;
    this.export = new Export(now, Map.of());
  }

  Collection<SourceRecord> docs() {
    return docs.values();
  }

  Optional<SourceRecord> find(String id) {
    return Optional.ofNullable(docs.get(id));
  }

  /** Whether it has been here ever since it was made. */
  boolean isSteady(String id) {
    return docs.containsKey(id) && !everGone.contains(id);
  }

  void set(SourceRecord sourceRecord, boolean told) {
    docs.put(sourceRecord.id(), sourceRecord);
    if (!sourceRecord.isPresent()) {
      everGone.add(sourceRecord.id());
    }
    if (told && (sourceRecord.isPresent() || kind.hasFeed())) {
      events.add(
          new Source.Event(
              sourceRecord.id(),
              sourceRecord.isPresent() ? String.valueOf(sourceRecord.version()) : null));
    }
  }

  void publish(Instant now) {
    export = new Export(now, new TreeMap<>(docs));
    exports.add(export);
  }

  /** What it shows to those who ask. */
  Map<String, SourceRecord> shown() {
    return kind == SourceKind.EXPORT ? export.docs() : docs;
  }

  boolean isHonest() {
    return hidden.isEmpty() && !blind && fetchesBeforeChange < 0;
  }

  void mend() {
    // A replica that catches up reports what it lacked.
    hidden.forEach(id -> events.add(new Source.Event(id, null)));
    hidden.clear();
    unlisted.clear();
    down = false;
    blind = false;
    fetchesBeforeChange = -1;
  }
}
