package dev.staygone.erase;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.audit.ForeignSink;
import dev.staygone.audit.tables.SavedRows;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.ForeignStore;
import dev.staygone.storage.Pagination;
import dev.staygone.work.Progress;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * Searches the rows of other pipelines' stores for a text: those in a store, and those that fixes
 * saved.
 */
record RowMentions(List<SourceLedger> sources, Phrase phrase, MentionHits hits) {
  /** Each row is searched alone. A match that spans rows is still found in the ledger. */
  void searchStore(String place, ForeignSink sink, ForeignStore.Rows rows, Progress.Task task) {
    List<SourceLedger> owners = sources.stream().filter(sink::mayHold).toList();
    LongAdder nameless = new LongAdder();
    rows.scan(
        row -> {
          Phrase.Fit fit =
              phrase.in(requireNonNullElse(row.text(), "")).or(phrase.in(row.metadata()));
          if (fit != Phrase.Fit.NONE) {
            sink.idOf(row.id())
                .ifPresentOrElse(id -> add(owners, id, place, fit), nameless::increment);
          }
          task.advance(1);
        });
    if (nameless.sum() > 0) {
      hits.gap(place, nameless.sum() + " rows that have the text have no usable ID.", true);
    }
  }

  void searchSaved(Ledger ledger) {
    for (SavedRows.Fix fix : ledger.read(shared -> SavedRows.in(shared).fixes())) {
      List<SourceLedger> owners =
          sources.stream()
              .filter(source -> fix.source() == SavedRows.NO_SOURCE || fix.source() == source.id())
              .toList();
      Pagination.<SavedRows.Row, Long>items(
              0L,
              after -> ledger.read(shared -> SavedRows.in(shared).page(fix, after)),
              SavedRows.Row::number)
          .forEach(
              row ->
                  add(
                      owners,
                      row.id(),
                      "rows saved by a fix",
                      phrase
                          .in(row.text())
                          .or(phrase.in(row.id()))
                          .or(phrase.in(row.saved().data()))));
    }
  }

  /**
   * Names the record in each source that knows its ID. If none does, an erasure in any finds it.
   */
  private void add(List<SourceLedger> owners, String id, String place, Phrase.Fit fit) {
    if (fit == Phrase.Fit.NONE) {
      return;
    }
    List<SourceLedger> knowing =
        owners.size() == 1
            ? owners
            : owners.stream()
                .filter(
                    source -> source.read(tx -> tx.records().find(source.keyOf(id))).isPresent())
                .toList();
    for (SourceLedger source : knowing.isEmpty() ? owners.stream().limit(1).toList() : knowing) {
      hits.add(source, source.keyOf(id), id, place, fit);
    }
  }
}
