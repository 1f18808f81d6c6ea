package dev.staygone.search;

import dev.staygone.ledger.Contents;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Ids;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A part of a record's text, as the index has it. There are no passages where the record has no
 * text, or waits for delivery.
 *
 * @param next the position at which the next page begins, unless this is the last
 */
public record RecordPage(
    String source,
    String id,
    String title,
    @Nullable String url,
    Map<String, String> fields,
    List<Passage> passages,
    @Nullable Integer next) {
  private static final int MOST_PASSAGES = 50;
  private static final int MOST_CHARACTERS = 20_000;

  /** A record that is hidden, deleted or unknown gives one and the same error. */
  static RecordPage read(
      RegisteredSource source, String id, int from, Viewer viewer, Sink.KeywordIndex index) {
    if (from < 0 || from >= Integer.MAX_VALUE - MOST_PASSAGES) {
      throw Problem.badInput(
          "A record has no such position.",
          "Give 0, a hit's 'position', or the 'next' of the page before.");
    }
    Contents.WithContent found =
        find(source.ledger(), id, viewer)
            .orElseThrow(
                () ->
                    Problem.notFound(
                        "Source '" + source.name() + "' has no such record that you may read.",
                        "Search again, and use the source and the ID of a hit."));
    List<Passage> passages = new ArrayList<>();
    Integer next = null;
    int characters = 0;
    for (Sink.Passage passage :
        index.passages(
            found.record().key(), found.record().revision(), from, from + MOST_PASSAGES + 1)) {
      characters += passage.text().length();
      if (passages.size() == MOST_PASSAGES
          || (characters > MOST_CHARACTERS && !passages.isEmpty())) {
        next = passage.position();
        break;
      }
      passages.add(Passage.of(passage));
    }
    Citation citation = Citation.of(found.content().fields());
    return new RecordPage(
        source.name(),
        id,
        found.content().title(),
        citation.url(),
        citation.fields(),
        passages,
        next);
  }

  private static Optional<Contents.WithContent> find(
      SourceLedger source, String id, Viewer viewer) {
    if (Ids.flaw(id) != null) {
      return Optional.empty();
    }
    return source.read(
        tx -> {
          List<Contents.WithContent> found = new ArrayList<>();
          tx.contents()
              .forEachWithoutBlob(
                  LiveHits.served(
                      tx, tx.records().find(List.of(source.keyOf(id))).values(), viewer),
                  (record, content) -> found.add(new Contents.WithContent(record, content)));
          return found.stream().findFirst();
        });
  }
}
