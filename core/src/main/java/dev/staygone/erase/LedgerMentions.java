package dev.staygone.erase;

import dev.staygone.gate.State;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Pictures;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.Rejections;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Content;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Processor;
import dev.staygone.spi.Progress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Looks for a text in all that the ledger has of one source. It writes nothing. */
final class LedgerMentions {
  private final SourceLedger source;
  private final Processor processor;
  private final Phrase phrase;
  private final Hits hits;
  private long unreadable;
  private long unkept;

  LedgerMentions(SourceLedger source, Processor processor, Phrase phrase, Hits hits) {
    this.source = source;
    this.processor = processor;
    this.phrase = phrase;
    this.hits = hits;
  }

  void search(Progress progress) {
    // Holds first, so that one which is approved meanwhile is found as a record.
    searchHolds();
    try (Progress.Task task =
        progress.start(
            "source " + source.name(), source.read(tables -> tables.records().count()))) {
      Paged.<Pictures.Pictured, Hash>items(
              Hash.ZERO,
              after ->
                  source.read(
                      tables ->
                          tables.pictures().loadFirst(tables.records().page(after, Paged.SIZE))),
              one -> one.record().key())
          .forEach(
              one -> {
                searchRecord(one.record(), one.picture());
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

  private void searchRecord(LedgerRecord row, Picture picture) {
    if (row.state() != State.ERASED) {
      searchId(row.key(), row.id());
      searchPicture(picture, (place, fit) -> hits.add(source, row.key(), row.id(), place, fit));
    }
  }

  private void searchId(Hash key, String id) {
    // A witness from the journal goes by its key.
    if (!id.equals(key.toString())) {
      hits.add(source, key, id, "id", phrase.in(id));
    }
  }

  private void searchHolds() {
    Paged.<Holds.Hold, Long>items(
            0L,
            after -> source.read(tables -> tables.holds().page(after, Paged.SIZE)),
            Holds.Hold::number)
        .forEach(
            hold -> {
              searchId(hold.key(), hold.id());
              source
                  .read(
                      tables ->
                          tables
                              .holds()
                              .find(hold.number())
                              .filter(kept -> !kept.deletion())
                              .map(tables.holds()::pictureOf))
                  .ifPresent(
                      held ->
                          searchPicture(
                              held.picture(),
                              (place, fit) ->
                                  hits.add(source, hold.key(), hold.id(), "held write", fit)));
            });
  }

  /** An ID can be in these with no record of its own. */
  private void searchLogs() {
    for (Questions.Why why : Questions.Why.values()) {
      Paged.<Questions.Open, Hash>items(
              Hash.ZERO,
              after -> source.read(tables -> tables.questions().page(why, after, Paged.SIZE)),
              open -> open.question().key())
          .forEach(open -> searchId(open.question().key(), open.question().id()));
    }
    Paged.<Rejections.Rejection, Long>items(
            0L,
            after ->
                source.read(
                    tables -> tables.rejections().page(null, Instant.EPOCH, after, Paged.SIZE)),
            Rejections.Rejection::number)
        .forEach(rejection -> searchId(source.keyOf(rejection.id()), rejection.id()));
    Paged.<Decisions.Decision, Long>items(
            0L,
            after -> source.read(tables -> tables.decisions().page(after, Paged.SIZE)),
            Decisions.Decision::number)
        .forEach(
            decision -> {
              Hash key = decision.recordKey();
              if (key != null && decision.reason() != null) {
                hits.add(source, key, null, "a decision's reason", phrase.in(decision.reason()));
              }
            });
  }

  private void searchPicture(Picture picture, BiConsumer<String, Phrase.Fit> found) {
    found.accept("title", phrase.in(picture.title()));
    picture.fields().values().forEach(value -> found.accept("fields", phrase.in(value)));
    if (picture.content() instanceof Content.Text text) {
      found.accept("text", phrase.in(text.text()));
    } else if (picture.content() instanceof Content.Document document) {
      searchDocument(document, found);
    } else {
      unkept++;
    }
  }

  private void searchDocument(Content.Document document, BiConsumer<String, Phrase.Fit> found) {
    found.accept("file name", phrase.in(document.name()));
    boolean costly = processor.isCostly(document);
    Optional<List<String>> chunks =
        (costly
                ? source.read(tables -> tables.cache().textOf(document))
                : Optional.<List<String>>empty())
            .or(() -> parse(document))
            .filter(text -> !costly || !text.isEmpty());
    unreadable += chunks.isEmpty() ? 1 : 0;
    Phrase.Fit fit = chunks.map(phrase::in).orElse(Phrase.Fit.NONE);
    found.accept("text", fit);
    // Markup has what its text leaves out, such as a link's address. Packed bytes would match by
    // chance.
    if (fit != Phrase.Fit.WHOLE && (chunks.isEmpty() || (costly && isPlain(document.bytes())))) {
      Phrase.Fit raw = phrase.in(document.bytes());
      found.accept("file's bytes", raw == fit ? Phrase.Fit.NONE : raw);
    }
  }

  private Optional<List<String>> parse(Content.Document document) {
    return processor.process(document) instanceof Processor.Chunks text
        ? Optional.of(text.chunks())
        : Optional.empty();
  }

  private static boolean isPlain(byte[] bytes) {
    return IntStream.range(0, bytes.length).noneMatch(at -> bytes[at] == 0);
  }
}
