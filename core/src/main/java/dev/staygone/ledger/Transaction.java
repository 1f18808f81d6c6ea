package dev.staygone.ledger;

import dev.staygone.spi.Problem;
import java.time.Instant;
import java.util.List;

/** A write transaction that holds one source's lock. */
public final class Transaction extends Tables {
  private final SourceState state;
  private final Instant now;
  final Transitions transitions;

  Transaction(Sql sql, SourceLedger source) {
    super(sql, source);
    state = SourceState.lock(sql, source);
    now = source.ledger().now();
    transitions = new Transitions(this);
  }

  @Override
  public SourceState state() {
    return state;
  }

  public Instant now() {
    return now;
  }

  /** Returns a number later than every other of this source. */
  public long draw() {
    return ++state.counter;
  }

  /** Begins a reconciliation pass. Answers to questions asked before it are now too old. */
  public long beginPass() {
    requireCurrentSettings();
    state.latestPass = draw();
    return state.latestPass;
  }

  public void moveCursor(String cursor) {
    requireCurrentSettings();
    state.cursor = cursor;
  }

  /** The gate for a pulled source's answers. The actor is what the history will name. */
  public PulledGate pulledGate(String actor) {
    requireReadable();
    return new PulledGate(this, actor);
  }

  void requireCurrentSettings() {
    if (!hasCurrentSettings()) {
      throw SettingsChange.mismatch(source.name());
    }
  }

  /** Refuses the answers of a source that is not the one whose records the ledger has. */
  void requireReadable() {
    requireCurrentSettings();
    if (state.olderExport != null) {
      throw Problem.failed(
          "Source '%s' has an older export than the last one read, so its answers are not taken."
              .formatted(source.name()),
          "Put a newer export in its place, then run: staygone sync " + source.name());
    }
  }

  public PushedGate pushedGate(String actor) {
    return new PushedGate(this, actor);
  }

  public OperatorGate operatorGate(Operator operator) {
    return new OperatorGate(this, operator);
  }

  public StopConditions stopConditions() {
    return new StopConditions(this);
  }

  /** Purges up to this many records whose time is up, and returns how many. */
  public int purge(int limit) {
    transitions.flush();
    List<LedgerRecord> due =
        records().deletedBefore(PurgeClock.read(this).minus(source.policy().purgeAfter()), limit);
    if (!due.isEmpty()) {
      subjectKeys().keep(due);
    }
    due.forEach(transitions::purge);
    if (!due.isEmpty()) {
      scrubs().notePurge();
    }
    containers().forget(due.stream().map(LedgerRecord::key).toList());
    return due.size();
  }

  void finish() {
    transitions.flush();
    state.save(sql, source.id());
  }
}
