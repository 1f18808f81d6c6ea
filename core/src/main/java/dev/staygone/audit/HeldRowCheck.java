package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.ForeignDeletions;
import dev.staygone.gate.DeletionCause;
import dev.staygone.guard.HeldChunks;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.internal.Cooldown;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.sync.RecordFetcher;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks the source about the rows that an adopted store's guard holds, and drops, releases or keeps
 * each record's.
 */
final class HeldRowCheck implements AutoCloseable {
  /** A writer that never rests is waited for this many times as long as one that does. */
  private static final int LONGEST_WRITE = 6;

  private final AuditTarget target;
  private final SourceLedger ledger;
  private final Workspace workspace;
  private final HeldChunks held;
  private final Duration quiet;
  private final SourceEvidence evidence;
  private final StoredRows stored;
  private final RowSpill noRows;
  private final SourcePaths namesInSource;
  private final SourcePaths namesInStore;
  private boolean hasReadStore;
  private Map<String, HeldChunks.Held> block = Map.of();
  private long released;

  private HeldRowCheck(AuditTarget target, Workspace workspace, HeldChunks held, Duration quiet) {
    this.target = target;
    this.ledger = target.ledger();
    this.workspace = workspace;
    this.held = held;
    this.quiet = quiet;
    this.evidence = SourceEvidence.of(target, workspace);
    this.stored = new StoredRows(target, workspace);
    this.noRows = new RowSpill(workspace);
    this.namesInSource = new SourcePaths(target, evidence, noRows, workspace);
    this.namesInStore = new SourcePaths(target, evidence, stored.others(), workspace);
  }

  /**
   * Returns how many rows it released.
   *
   * @param quiet how long a record's writer must have rested before its rows are dropped, so that
   *     one slow write counts once
   */
  static long run(AuditTarget target, Workspace workspace, HeldChunks held, Duration quiet) {
    SourceLedger ledger = target.ledger();
    if (ledger.read(ReadTransaction::state).pause().isPresent()) {
      return 0;
    }
    try (FetchRequestSpill records = new FetchRequestSpill(workspace)) {
      held.forEachId(id -> records.add(new FetchRequest(ledger.keyOf(id), id, SourceVersion.NONE)));
      if (records.count() == 0) {
        return 0;
      }
      try (HeldRowCheck check = new HeldRowCheck(target, workspace, held, quiet);
          Progress.Task task =
              workspace.progress().start(target.name() + ": checking held rows", records.count())) {
        // If the canaries fail, the rows stay held.
        new ForeignDeletions(
                check.evidence.check(List.of(), true),
                records,
                (some, spared, again) -> check.findGone(some),
                gone -> {},
                task)
            .confirmAll(check::drop);
        return check.released;
      }
    }
  }

  /**
   * Releases the records that are back, and returns those that are gone. The rows are found first,
   * so each answer is newer.
   */
  private List<ForeignDeletions.Confirmed> findGone(List<FetchRequest> asked) {
    block = held.find(ids(asked));
    List<FetchRequest> records =
        asked.stream().filter(record -> block.containsKey(record.id())).toList();
    Map<Hash, LedgerRecord> before = known(records);
    Map<Hash, FetchAnswer.Gone> absent = new HashMap<>();
    Set<Hash> present = new HashSet<>();
    if (target.source() instanceof RegisteredSource.Pulled pulled) {
      evidence.fetch(
          records.stream()
              .filter(record -> evidence.finalCause(before.get(record.key())).isEmpty())
              .toList(),
          (record, answer) -> {
            if (answer instanceof FetchAnswer.Gone gone) {
              absent.put(record.key(), gone);
            } else if (answer instanceof FetchAnswer.Present) {
              present.add(record.key());
            }
          });
      // Only the gate lets a record return, and the pipeline is often ahead of it.
      new RecordFetcher(pulled.run(workspace), "guard")
          .fetchAndApply(
              records.stream()
                  .filter(
                      record ->
                          present.contains(record.key())
                              && !isLive(before.get(record.key()))
                              && !waitsForReview(record))
                  .toList());
    }
    Map<Hash, LedgerRecord> known = known(records);
    List<FetchRequest> back = new ArrayList<>();
    List<ForeignDeletions.Confirmed> gone = new ArrayList<>();
    for (FetchRequest record : records) {
      LedgerRecord state = known.get(record.key());
      FetchAnswer.Gone answer = absent.get(record.key());
      Optional<DeletionCause> finalCause = evidence.finalCause(state);
      boolean isGone = false;
      if (!ledger.isPulled() && isLive(state)) {
        back.add(record);
      } else if (!ledger.isPulled()) {
        isGone = !waitsForReview(record) && writerHasHadItsTime(record);
      } else if (finalCause.isPresent()) {
        isGone = true;
      } else if (answer == null) {
        if (present.contains(record.key()) && isLive(state)) {
          back.add(record);
        }
      } else if (!SourceEvidence.showsGone(answer) || mayNameNestedFile(record, state)) {
        back.add(record);
      } else {
        // While the ledger has the record, its own checks have yet to confirm the deletion.
        isGone = !isLive(state) && isAnswerNewer(record);
      }
      if (isGone && hasRested(record)) {
        gone.add(
            new ForeignDeletions.Confirmed(record, finalCause.orElse(DeletionCause.SOURCE), 0));
      }
    }
    released += held.release(ids(back));
    return gone;
  }

  private void drop(List<ForeignDeletions.Confirmed> gone) {
    held.drop(gone.stream().map(record -> rowsOf(record.request())).toList());
  }

  /**
   * Such rows are no ghosts to a run either. The store is read only if a file in a subfolder has
   * that name.
   */
  private boolean mayNameNestedFile(FetchRequest record, @Nullable LedgerRecord state) {
    boolean wasLive = state != null && state.liveSince() > 0;
    if (!namesInSource.mayNameNestedFile(record, wasLive)) {
      return false;
    }
    if (!hasReadStore) {
      stored.read();
      hasReadStore = true;
    }
    return namesInStore.mayNameNestedFile(record, wasLive);
  }

  private boolean isAnswerNewer(FetchRequest record) {
    Instant exportTime = evidence.exportTime();
    return exportTime == null || exportTime.isAfter(rowsOf(record).last());
  }

  private boolean writerHasHadItsTime(FetchRequest record) {
    Duration lag = ledger.policy().maxStaleness();
    return lag == null || !ledger.ledger().now().isBefore(rowsOf(record).last().plus(lag));
  }

  private boolean hasRested(FetchRequest record) {
    Instant now = ledger.ledger().now();
    return Cooldown.hasPassed(rowsOf(record).last(), quiet, now)
        || Cooldown.hasPassed(rowsOf(record).first(), quiet.multipliedBy(LONGEST_WRITE), now);
  }

  private boolean waitsForReview(FetchRequest record) {
    return !ledger.read(tx -> tx.holds().of(record.key())).isEmpty();
  }

  private HeldChunks.Held rowsOf(FetchRequest record) {
    return requireNonNull(block.get(record.id()));
  }

  private Map<Hash, LedgerRecord> known(List<FetchRequest> records) {
    return ledger.read(tx -> tx.records().find(records.stream().map(FetchRequest::key).toList()));
  }

  private static boolean isLive(@Nullable LedgerRecord record) {
    return record != null && record.isLive();
  }

  private static List<String> ids(List<FetchRequest> records) {
    return records.stream().map(FetchRequest::id).toList();
  }

  @Override
  public void close() {
    try (evidence;
        stored;
        noRows;
        namesInSource) {
      namesInStore.close();
    }
  }
}
