package dev.staygone.testkit.sim;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.Cause;
import dev.staygone.gate.State;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.spi.Hash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Every state that the ledger has shown. No two sources of a run share an ID. */
final class Observed {
  private final Scheduler scheduler;
  private final Map<String, Long> revisions = new HashMap<>();
  private final Map<String, Long> rewritten = new HashMap<>();
  private final Map<String, Past<Seen>> records = new TreeMap<>();
  private final Map<Hash, String> erased = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();

  Observed(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  Past<Seen> of(String id) {
    return records.computeIfAbsent(id, unused -> new Past<>(Seen.NOTHING));
  }

  /** What is live now, by ID. */
  Map<String, Page> live() {
    Map<String, Page> live = new TreeMap<>();
    records.forEach(
        (id, past) -> Optional.ofNullable(past.now().page()).ifPresent(page -> live.put(id, page)));
    return live;
  }

  /** A request to erase this record has committed. Its row no longer says which it was. */
  void erase(Hash key, String id) {
    erased.put(key, id);
  }

  boolean isErased(String id) {
    return erased.containsValue(id);
  }

  /**
   * When a write last replaced the record's picture with an equal one, as an approval can, or -1.
   */
  long rewrittenAt(String id) {
    return rewritten.getOrDefault(id, -1L);
  }

  List<String> ids() {
    return List.copyOf(records.keySet());
  }

  /** Reads a source's records again, and returns the earlier state of those that have changed. */
  Map<String, Seen> update(SourceLedger source, Tables tables) {
    Map<String, Seen> before = new HashMap<>();
    for (LedgerRecord row : tables.records().page(Hash.ZERO, Paged.SIZE)) {
      Seen seen = see(source, tables, row);
      String id = erased.getOrDefault(row.key(), row.id());
      if (isErased(id) != (row.state() == State.ERASED)) {
        throw isErased(id)
            ? Check.REVIVED.violated(id + " was erased, and is now " + seen)
            : Check.LOST.violated("a record was erased that no one had named");
      }
      Past<Seen> past = of(id);
      Long revision = revisions.put(id, row.revision());
      if (seen.isLive() && seen.equals(past.now()) && !Objects.equals(revision, row.revision())) {
        rewritten.put(id, scheduler.log("the ledger has " + id + " written anew"));
      }
      if (!seen.equals(past.now())) {
        before.put(id, past.now());
        past.set(scheduler.log("the ledger has " + id + " " + seen), seen);
      }
    }
    return before;
  }

  private Seen see(SourceLedger source, Tables tables, LedgerRecord row) {
    long generation = source.isPulled() ? 0 : row.generation();
    if (!row.isLive()) {
      Cause cause = requireNonNull(row.witness()).cause();
      // Such a row only orders later answers, and stands for no deletion.
      return cause == Cause.NEVER_LIVE ? Seen.NOTHING : new Seen(null, cause, generation);
    }
    String text =
        texts.computeIfAbsent(
            row.id() + "/" + row.revision(),
            unused -> Page.textOf(tables.pictures().of(row).content()));
    return new Seen(new Page(text, row.readers()), null, generation);
  }
}
