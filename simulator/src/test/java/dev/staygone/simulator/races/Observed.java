package dev.staygone.simulator.races;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.DeletionCause;
import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.simulator.Invariant;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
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
  private final Map<String, ValueHistory<ObservedRecord>> records = new TreeMap<>();
  private final Map<Hash, String> erased = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();

  Observed(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  ValueHistory<ObservedRecord> of(String id) {
    return records.computeIfAbsent(id, unused -> new ValueHistory<>(ObservedRecord.NOTHING));
  }

  /** What is live now, by ID. */
  Map<String, SimContent> live() {
    Map<String, SimContent> live = new TreeMap<>();
    records.forEach(
        (id, history) ->
            Optional.ofNullable(history.now().page()).ifPresent(content -> live.put(id, content)));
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
   * When a write last replaced the record's content with equal content, as an approval can, or -1.
   */
  long rewrittenAt(String id) {
    return rewritten.getOrDefault(id, -1L);
  }

  List<String> ids() {
    return List.copyOf(records.keySet());
  }

  /** Reads a source's records again, and returns the earlier state of those that have changed. */
  Map<String, ObservedRecord> update(SourceLedger source, ReadTransaction transaction) {
    Map<String, ObservedRecord> before = new HashMap<>();
    for (LedgerRecord row : transaction.records().page(Hash.ZERO, Pagination.SIZE)) {
      ObservedRecord observedRecord = see(source, transaction, row);
      String id = erased.getOrDefault(row.key(), row.id());
      if (isErased(id) != (row.state() == LifecycleState.ERASED)) {
        throw isErased(id)
            ? Invariant.REVIVED.violated(id + " was erased, and is now " + observedRecord)
            : Invariant.LOST.violated("a record was erased that no one had named");
      }
      ValueHistory<ObservedRecord> history = of(id);
      Long revision = revisions.put(id, row.revision());
      if (observedRecord.isLive()
          && observedRecord.equals(history.now())
          && !Objects.equals(revision, row.revision())) {
        rewritten.put(id, scheduler.log("the ledger has " + id + " written anew"));
      }
      if (!observedRecord.equals(history.now())) {
        before.put(id, history.now());
        history.set(scheduler.log("the ledger has " + id + " " + observedRecord), observedRecord);
      }
    }
    return before;
  }

  private ObservedRecord see(SourceLedger source, ReadTransaction transaction, LedgerRecord row) {
    long generation = source.isPulled() ? 0 : row.generation();
    if (!row.isLive()) {
      DeletionCause cause = requireNonNull(row.witness()).cause();
      // Such a row only orders later fetch results, and is not a real deletion.
      return cause == DeletionCause.NEVER_LIVE
          ? ObservedRecord.NOTHING
          : new ObservedRecord(null, cause, generation);
    }
    String text =
        texts.computeIfAbsent(
            row.id() + "/" + row.revision(),
            unused -> SimContent.textOf(transaction.contents().of(row).body()));
    return new ObservedRecord(new SimContent(text, row.readers()), null, generation);
  }
}
