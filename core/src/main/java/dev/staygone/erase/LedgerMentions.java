package dev.staygone.erase;

import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.Contents;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.PendingFetches;
import dev.staygone.ledger.Rejections;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.RecordContent;
import dev.staygone.storage.Pagination;
import dev.staygone.work.Progress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Searches everything that the ledger stores for one source for a text. It writes nothing. */
final class LedgerMentions {
  private final SourceLedger source;
  private final ContentProcessor processor;
  private final Phrase phrase;
  private final MentionHits hits;
  private long unreadable;
  private long unkept;

  LedgerMentions(SourceLedger source, ContentProcessor processor, Phrase phrase, MentionHits hits) {
    this.source = source;
    this.processor = processor;
    this.phrase = phrase;
    this.hits = hits;
  }

  void search(Progress progress) {
    // Search holds first, so that one that is approved during the search is then found as a record.
    searchHolds();
    try (Progress.Task task =
        progress.start("source " + source.name(), source.read(tx -> tx.records().count()))) {
      Pagination.<Contents.WithContent, Hash>items(
              Hash.ZERO,
              after ->
                  source.read(
                      tx -> tx.contents().loadFirst(tx.records().page(after, Pagination.SIZE))),
              one -> one.record().key())
          .forEach(
              one -> {
                searchRecord(one.record(), one.content());
                task.advance(1);
              });
    }
    searchLogs();
    if (unreadable > 0) {
      hits.gap(
          "source " + source.name(),
          "Documents that could not be parsed, or have no text: "
              + unreadable
              + ". Only their IDs, fields and plain bytes were searched. See: staygone dead-letters list",
          false);
    }
    if (unkept > 0) {
      hits.gap(
          "source " + source.name(),
          "Records whose content the source did not hand over: "
              + unkept
              + ". Only their IDs and fields were searched. See: staygone dead-letters list",
          false);
    }
  }

  private void searchRecord(LedgerRecord row, RecordContent content) {
    if (row.state() != LifecycleState.ERASED) {
      searchId(row.key(), row.id());
      searchContent(content, (place, fit) -> hits.add(source, row.key(), row.id(), place, fit));
    }
  }

  private void searchId(Hash key, String id) {
    // A witness replayed from the journal has its key in place of an ID.
    if (!id.equals(key.toString())) {
      hits.add(source, key, id, "id", phrase.in(id));
    }
  }

  private void searchHolds() {
    Pagination.<Holds.Hold, Long>items(
            0L,
            after -> source.read(tx -> tx.holds().page(after, Pagination.SIZE)),
            Holds.Hold::number)
        .forEach(
            hold -> {
              searchId(hold.key(), hold.id());
              source
                  .read(
                      tx ->
                          tx.holds()
                              .find(hold.number())
                              .filter(kept -> !kept.deletion())
                              .map(tx.holds()::contentOf))
                  .ifPresent(
                      held ->
                          searchContent(
                              held.decode(),
                              (place, fit) ->
                                  hits.add(source, hold.key(), hold.id(), "held write", fit)));
            });
  }

  /** These tables can have an ID for which there is no record. */
  private void searchLogs() {
    for (PendingFetches.Cause cause : PendingFetches.Cause.values()) {
      Pagination.<PendingFetches.Entry, Hash>items(
              Hash.ZERO,
              after -> source.read(tx -> tx.pendingFetches().page(cause, after, Pagination.SIZE)),
              entry -> entry.request().key())
          .forEach(entry -> searchId(entry.request().key(), entry.request().id()));
    }
    Pagination.<Rejections.Rejection, Long>items(
            0L,
            after ->
                source.read(
                    tx -> tx.rejections().page(null, Instant.EPOCH, after, Pagination.SIZE)),
            Rejections.Rejection::number)
        .forEach(rejection -> searchId(source.keyOf(rejection.id()), rejection.id()));
    Pagination.<Decisions.Decision, Long>items(
            0L,
            after -> source.read(tx -> tx.decisions().page(after, Pagination.SIZE)),
            Decisions.Decision::number)
        .forEach(
            decision -> {
              Hash key = decision.recordKey();
              if (key != null && decision.reason() != null) {
                hits.add(source, key, null, "a decision's reason", phrase.in(decision.reason()));
              }
            });
  }

  private void searchContent(RecordContent content, BiConsumer<String, Phrase.Fit> found) {
    found.accept("title", phrase.in(content.title()));
    content.fields().values().forEach(value -> found.accept("fields", phrase.in(value)));
    if (content.body() instanceof Body.Text text) {
      found.accept("text", phrase.in(text.text()));
    } else if (content.body() instanceof Body.Document document) {
      searchDocument(document, found);
    } else {
      unkept++;
    }
  }

  private void searchDocument(Body.Document document, BiConsumer<String, Phrase.Fit> found) {
    found.accept("file name", phrase.in(document.name()));
    boolean costly = processor.isCostly(document);
    Optional<List<String>> chunks =
        textOf(document, costly).filter(text -> !costly || !text.isEmpty());
    unreadable += chunks.isEmpty() ? 1 : 0;
    Phrase.Fit fit = chunks.map(phrase::in).orElse(Phrase.Fit.NONE);
    // The sinks may still have the chunks of 0.1.0.
    if (costly) {
      Hash old = source.cacheKeys().oldText(document);
      fit =
          fit.or(source.read(tx -> tx.cache().texts(old)).map(phrase::in).orElse(Phrase.Fit.NONE));
    }
    found.accept("text", fit);
    if (fit != Phrase.Fit.WHOLE) {
      Phrase.Fit raw = inMarkup(document, costly, chunks.isPresent());
      found.accept("file's bytes", raw == fit ? Phrase.Fit.NONE : raw);
    }
  }

  /**
   * Markup has more than its text, such as link addresses. A binary file that was read would match
   * only by chance.
   */
  private Phrase.Fit inMarkup(Body.Document document, boolean costly, boolean read) {
    if (!costly
        && processor.processAsPlainText(document) instanceof ContentProcessor.Chunks decoded) {
      return phrase.in(decoded.chunks());
    }
    return !read || isPlain(document.bytes()) ? phrase.in(document.bytes()) : Phrase.Fit.NONE;
  }

  private Optional<List<String>> textOf(Body.Document document, boolean costly) {
    Optional<List<String>> cached =
        costly
            ? source.read(
                tx -> tx.cache().texts(source.cacheKeys().text(document, processor.method())))
            : Optional.empty();
    ContentProcessor.Result result =
        cached.isPresent()
            ? ContentProcessor.Chunks.ofFlattened(cached.get())
            : processor.process(document);
    return result instanceof ContentProcessor.Chunks text
        ? Optional.of(text.withoutRepeats())
        : Optional.empty();
  }

  private static boolean isPlain(byte[] bytes) {
    return IntStream.range(0, bytes.length).noneMatch(at -> bytes[at] == 0);
  }
}
