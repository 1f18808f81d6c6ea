package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.ForeignDeletions;
import dev.staygone.deletion.ProbeCounts;
import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import dev.staygone.spi.RecordContent;
import dev.staygone.workspace.Workspace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks the source afresh about candidates, and keeps the wrong rows of the latest block. */
final class RecordProbe implements AutoCloseable {
  private final AuditTarget target;
  private final StoredRows stored;
  private final SourceEvidence evidence;
  private final TextCheck texts;
  private final RemovalDelay delay;
  private final Workspace workspace;
  private RowSpill wrongRows;

  RecordProbe(
      AuditTarget target,
      StoredRows stored,
      SourceEvidence evidence,
      TextCheck texts,
      RemovalDelay delay,
      Workspace workspace) {
    this.target = target;
    this.stored = stored;
    this.evidence = evidence;
    this.texts = texts;
    this.delay = delay;
    this.workspace = workspace;
    this.wrongRows = new RowSpill(workspace);
  }

  /** Confirms ghosts and stale records. */
  List<ForeignDeletions.Confirmed> confirm(
      List<FetchRequest> block, ProbeCounts spared, boolean again) {
    return confirm(
        block,
        spared,
        (rows, content) ->
            texts.compare(rows, content).flatMap(comparison -> stale(comparison, again)),
        again);
  }

  /** Confirms only ghosts. A record that is back becomes a suspect, so that the cap covers it. */
  List<ForeignDeletions.Confirmed> confirmGhosts(
      List<FetchRequest> block, ProbeCounts spared, boolean again) {
    return confirm(
        block,
        spared,
        (rows, content) -> {
          texts.suspects().add(rows.record());
          return Optional.empty();
        },
        again);
  }

  /** Confirms only stale records. Those that turn out to be gone are left to {@code gone}. */
  List<ForeignDeletions.Confirmed> confirmStale(
      List<FetchRequest> block, ProbeCounts spared, Consumer<FetchRequest> gone) {
    List<ForeignDeletions.Confirmed> stale = new ArrayList<>();
    for (ForeignDeletions.Confirmed record : confirm(block, spared, false)) {
      if (record.cause() == null) {
        stale.add(record);
      } else {
        gone.accept(record.request());
      }
    }
    return stale;
  }

  private List<ForeignDeletions.Confirmed> confirm(
      List<FetchRequest> block,
      ProbeCounts spared,
      BiFunction<RecordRows, RecordContent, Optional<RemovalDelay.Wrong>> ifPresent,
      boolean again) {
    wrongRows.close();
    wrongRows = new RowSpill(workspace);
    Map<Hash, LedgerRecord> known =
        target
            .ledger()
            .read(tx -> tx.records().find(block.stream().map(FetchRequest::key).toList()));
    boolean hasText = target.hasText();
    List<RemovalDelay.Wrong> wrong = new ArrayList<>();
    stored.load(
        block,
        part -> {
          List<FetchRequest> open = new ArrayList<>();
          part.forEach(
              (key, rows) ->
                  evidence
                      .finalCause(known.get(key))
                      .ifPresentOrElse(
                          cause -> wrong.add(ghost(rows, cause)), () -> open.add(rows.record())));
          evidence.fetch(
              open,
              (record, answer) -> {
                RecordRows rows = requireNonNull(part.get(record.key()));
                if (SourceEvidence.showsGone(answer)) {
                  wrong.add(ghost(rows, DeletionCause.SOURCE));
                  return;
                }
                spared.add(answer);
                if (hasText && answer instanceof FetchAnswer.Present present) {
                  ifPresent.apply(rows, present.content()).ifPresent(wrong::add);
                }
              });
        });
    wrong.sort(Comparator.comparing(one -> one.record().key()));
    return delay.due(wrong, evidence.exportTime(), again);
  }

  private RemovalDelay.Wrong ghost(RecordRows rows, DeletionCause cause) {
    Collected collected = new Collected(rows.record());
    rows.forEach(collected::add);
    return collected.asWrong(cause);
  }

  private Optional<RemovalDelay.Wrong> stale(RowComparison comparison, boolean again) {
    if (!again) {
      texts.count(comparison);
    }
    if (comparison.stale() == 0) {
      return Optional.empty();
    }
    Collected collected = new Collected(comparison.record());
    comparison.forEach(
        (fate, digest, row) -> {
          if (fate == RowComparison.Fate.STALE) {
            collected.add(digest, row);
          }
        });
    return Optional.of(collected.asWrong(null));
  }

  /** By their records' keys. They are valid until the next block is probed. */
  RowSpill wrongRows() {
    return wrongRows;
  }

  @Override
  public void close() {
    wrongRows.close();
  }

  /** One record's wrong rows. */
  private final class Collected {
    private final FetchRequest record;
    private Hash sum = Hash.ZERO;
    private long count;

    Collected(FetchRequest record) {
      this.record = record;
    }

    void add(Hash digest, ForeignStore.Row row) {
      wrongRows.add(record.key(), row);
      sum = new Hash(sum.high() + digest.high(), sum.low() + digest.low());
      count++;
    }

    RemovalDelay.Wrong asWrong(@Nullable DeletionCause cause) {
      return new RemovalDelay.Wrong(new ForeignDeletions.Confirmed(record, cause, count), sum);
    }
  }
}
