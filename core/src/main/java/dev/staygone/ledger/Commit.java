package dev.staygone.ledger;

import dev.staygone.storage.sql.SqlWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The one path by which the ledger is written. It locks the sources, runs the work, writes what the
 * work changed and commits. Then it copies those changes to the journal, before the caller can
 * report them.
 */
final class Commit implements SharedWrite {
  private final SqlWriter sql;
  private final Map<SourceLedger, WriteTransaction> locked = new LinkedHashMap<>();
  private final List<Runnable> afterCommit = new ArrayList<>();

  private Commit(SqlWriter sql) {
    this.sql = sql;
  }

  /**
   * Changes these sources in one transaction. A ledger that is behind its journal is replayed
   * first, and a source that holds times from the future is repaired first.
   */
  static <T> T toSources(Ledger ledger, List<SourceLedger> sources, Function<Commit, T> work) {
    // In one order, so that two transactions cannot each hold a lock that the other wants.
    List<SourceLedger> ordered =
        sources.stream().sorted(Comparator.comparingInt(SourceLedger::id)).toList();
    return ledger.replayingIfBehind(
        () -> {
          // Read before the transaction begins, so that a sound ledger is never behind them.
          List<Journal.Mark> marks = ordered.stream().map(ledger::journalMark).toList();
          return run(
              ledger,
              commit -> {
                for (int i = 0; i < ordered.size(); i++) {
                  WriteTransaction tx = commit.lock(ordered.get(i));
                  marks.get(i).require(tx);
                  ClockRepair.followClock(tx);
                }
                return work.apply(commit);
              });
        });
  }

  /** Skips those checks, for shared tables and for the work that brings a ledger up to date. */
  static <T> T run(Ledger ledger, Function<? super Commit, T> work) {
    record Done<T>(T result, List<Runnable> afterCommit) {}
    Done<T> done =
        ledger.inTransaction(
            sql -> {
              Commit commit = new Commit(sql);
              return new Done<>(commit.finish(work), commit.afterCommit);
            });
    done.afterCommit().forEach(Runnable::run);
    return done.result();
  }

  /**
   * Works in a transaction that an application will commit. Nothing can run after that commit, so
   * the next process that opens the ledger copies the changes to the journal.
   */
  static <T> T inCallersTransaction(SqlWriter sql, Function<Commit, T> work) {
    return new Commit(sql).finish(work);
  }

  @Override
  public SqlWriter sql() {
    return sql;
  }

  /** Takes the source's lock, which also covers IDs that have no row yet. */
  WriteTransaction lock(SourceLedger source) {
    return locked.computeIfAbsent(source, unused -> new WriteTransaction(sql, source));
  }

  private <T> T finish(Function<? super Commit, T> work) {
    T result = work.apply(this);
    locked.forEach(
        (source, tx) -> {
          tx.finish();
          if (tx.transitions.journal.isCopyDue()) {
            afterCommit.add(() -> source.ledger().copyToJournal(source));
          }
        });
    return result;
  }
}
