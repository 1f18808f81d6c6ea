package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.text.RecordText;
import dev.staygone.deletion.ProbeCounts;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.Body;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.RecordContent;
import dev.staygone.storage.Pagination;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** Compares stored rows with their records' text, and collects the records that look stale. */
final class TextCheck implements AutoCloseable {
  /** With fewer, it is no surprise if all of them were edited. */
  private static final int FEWEST_TO_DOUBT = 3;

  private final ContentProcessor parser;
  private final FindingLog findings;
  private final Consumer<RowComparison> duplicates;
  private final Workspace workspace;
  private final FetchRequestSpill suspects;
  private final ProbeCounts unanswered = new ProbeCounts();
  private AuditReport.Tally current = AuditReport.Tally.NONE;
  private boolean anyMatch;
  private final ExtraTextCensus census = new ExtraTextCensus();
  private long possiblyDerived;
  private boolean anyInDoubt;

  /** The callback receives each record that has duplicates. */
  TextCheck(
      ContentProcessor parser,
      FindingLog findings,
      Consumer<RowComparison> duplicates,
      Workspace workspace) {
    this.parser = parser;
    this.findings = findings;
    this.duplicates = duplicates;
    this.workspace = workspace;
    this.suspects = new FetchRequestSpill(workspace);
  }

  /** Counts the records that are in order. The suspects are left for a fresh fetch to decide. */
  void screen(String name, FetchRequestSpill records, StoredRows stored, SourceEvidence evidence) {
    try (FetchRequestSpill undecided = new FetchRequestSpill(workspace)) {
      read(
          name + ": comparing",
          records,
          stored,
          evidence,
          (rows, content) -> {
            if (isBlank(content)) {
              undecided.add(rows.record());
              return;
            }
            compare(rows, content, (length, row) -> false)
                .ifPresent(
                    comparison -> {
                      comparison.addTo(census);
                      if (comparison.possiblyDerived() > 0) {
                        anyInDoubt = true;
                        undecided.add(rows.record());
                      } else {
                        settle(comparison);
                      }
                    });
          });
      // These depend on what the rest of the store is like.
      if (anyInDoubt || (anyMatch && undecided.count() > 0)) {
        read(
            name + ": comparing again",
            undecided,
            stored,
            evidence,
            (rows, content) -> compare(rows, content).ifPresent(this::settle));
      }
    }
  }

  private void read(
      String title,
      FetchRequestSpill records,
      StoredRows stored,
      SourceEvidence evidence,
      BiConsumer<RecordRows, RecordContent> ifPresent) {
    try (Progress.Task task = workspace.progress().start(title, records.count())) {
      for (List<FetchRequest> page : records.pages(Pagination.SIZE)) {
        stored.load(
            page,
            part ->
                evidence.readKnown(
                    part.values().stream().map(RecordRows::record).toList(),
                    (record, answer) -> {
                      if (answer instanceof FetchAnswer.Present present) {
                        ifPresent.accept(requireNonNull(part.get(record.key())), present.content());
                      } else if (SourceEvidence.showsGone(answer)) {
                        suspects.add(record);
                      } else {
                        unanswered.add(answer);
                      }
                      task.advance(1);
                    }));
      }
    }
  }

  private void settle(RowComparison comparison) {
    if (comparison.stale() > 0) {
      suspects.add(comparison.record());
    } else {
      count(comparison);
    }
  }

  /**
   * A blank text counts only once another record has matched. Until then the source may be one that
   * gives no text at all, such as an export of IDs.
   */
  Optional<RowComparison> compare(RecordRows rows, RecordContent content) {
    return compare(rows, content, census::wasRemoved);
  }

  private Optional<RowComparison> compare(
      RecordRows rows,
      RecordContent content,
      BiPredicate<Integer, ExtraTextCensus.Sample> wasRemoved) {
    if (content.body() instanceof Body.Unusable || (isBlank(content) && !anyMatch)) {
      return Optional.empty();
    }
    RecordText recordText = RecordText.of(content, parser);
    RowComparison comparison =
        new RowComparison(rows, recordText, row -> wasRemoved.test(recordText.length(), row));
    anyMatch |= comparison.sharesText();
    return Optional.of(comparison);
  }

  private static boolean isBlank(RecordContent content) {
    return content.body() instanceof Body.Text text && text.text().isBlank();
  }

  /** Counts a record's current rows and its duplicates. Call it once for each record. */
  void count(RowComparison comparison) {
    current =
        current.plus(comparison.stale() + comparison.unsure() == 0 ? 1 : 0, comparison.current());
    possiblyDerived += comparison.possiblyDerived();
    if (comparison.duplicates() > 0) {
      FetchRequest record = comparison.record();
      findings.add(
          Finding.Kind.DUPLICATED, record.id(), record.key(), comparison.duplicates(), null);
      duplicates.accept(comparison);
    }
  }

  /** Whether this many stale records suggest that the store's text is not the source's at all. */
  boolean matchesNothing(long stale) {
    return !anyMatch && stale >= FEWEST_TO_DOUBT;
  }

  /** How many rows have text that their record lacks, and were spared since it may be derived. */
  long possiblyDerived() {
    return possiblyDerived;
  }

  FetchRequestSpill suspects() {
    return suspects;
  }

  /** The answers about records whose text the source did not give. */
  ProbeCounts unanswered() {
    return unanswered;
  }

  AuditReport.Tally current() {
    return current;
  }

  @Override
  public void close() {
    suspects.close();
  }
}
