package dev.staygone.erase;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.audit.ForeignSink;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.Engine;
import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.StoreRegistry;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.work.Progress;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds every record that contains a text, in any state and in any readable store. The text is
 * never stored or logged.
 */
public final class Mentions {
  private final Engine engine;
  private final Map<String, Store> others;
  private final Map<String, ForeignSink> unmanaged;
  private final int most;

  /** Another store of record text, beside the ledger and the sinks. */
  public interface Store {
    /** Throws a {@link Problem} if any part could not be read. */
    void scan(Consumer<Stored> records);
  }

  /** A record's text in such a store. */
  public record Stored(String source, String id, String title, List<String> chunks) {}

  /**
   * One record. Its state is null where the ledger has no row for it, as for a held first write.
   *
   * @param partOfWord whether it only has the text inside a longer word, as "Joanna" has "Ann"
   */
  public record Mention(
      String source,
      String id,
      Hash key,
      @Nullable LifecycleState state,
      List<String> foundIn,
      boolean partOfWord) {}

  /**
   * Something that was not searched, or only in part.
   *
   * @param failed whether an error was the cause, so that a search after a repair may find more
   */
  public record Gap(String name, String detail, boolean failed) {}

  /** What a search found. */
  public record Found(List<Mention> records, List<Gap> notSearched) {}

  /** An unmanaged sink that gives only its IDs is reported as a gap. */
  public Mentions(Engine engine, Map<String, Store> others, Map<String, ForeignSink> unmanaged) {
    this(engine, others, unmanaged, Erasures.MAX_RECORDS);
  }

  public Mentions(
      Engine engine, Map<String, Store> others, Map<String, ForeignSink> unmanaged, int most) {
    this.engine = engine;
    this.others = others;
    this.unmanaged = unmanaged;
    this.most = most;
  }

  /** Throws for a text that {@link #find} would refuse. */
  public static void check(String text) {
    var unused = new Phrase(text);
  }

  public Found find(String text, Progress progress) {
    Phrase phrase = new Phrase(text);
    MentionHits hits = new MentionHits(most);
    List<SourceLedger> sources = engine.ledger().sources();
    for (SourceLedger source : sources) {
      attempt(
          "source " + source.name(),
          hits,
          () ->
              new LedgerMentions(source, engine.delivery().processor(), phrase, hits)
                  .search(progress));
    }
    for (RegisteredSink to : engine.delivery().sinks()) {
      String name = StoreRegistry.copyName(to.name());
      if (to.sink().inventory().orElse(null) instanceof Sink.FullInventory inventory) {
        attempt(
            name,
            hits,
            () -> {
              engine.delivery().deliverer(to).checkStore();
              try (Progress.Task task = progress.start(name, -1)) {
                sources.forEach(source -> searchSink(name, inventory, source, phrase, hits, task));
              }
            });
      } else {
        hits.gap(
            name,
            "Its text cannot be read back. What was sent to it was searched in the ledger.",
            false);
      }
    }
    others.forEach(
        (name, store) ->
            attempt(
                name,
                hits,
                () -> {
                  try (Progress.Task task = progress.start(name, -1)) {
                    store.scan(
                        record -> {
                          sources.stream()
                              .filter(source -> source.names().contains(record.source()))
                              .forEach(
                                  source ->
                                      hits.add(
                                          source,
                                          source.keyOf(record.id()),
                                          record.id(),
                                          name,
                                          phrase
                                              .in(record.title())
                                              .or(phrase.in(record.chunks()))));
                          task.advance(1);
                        });
                  }
                }));
    searchRows(new RowMentions(sources, phrase, hits), hits, progress);
    noteUnsearchedSinks(hits);
    return hits.found();
  }

  private void searchRows(RowMentions search, MentionHits hits, Progress progress) {
    attempt("rows saved by a fix", hits, () -> search.searchSaved(engine.ledger()));
    new TreeMap<>(unmanaged)
        .forEach(
            (sink, theirs) -> {
              String name = StoreRegistry.copyName(sink);
              attempt(
                  name,
                  hits,
                  () ->
                      theirs
                          .store()
                          .rows()
                          .ifPresentOrElse(
                              rows -> {
                                try (Progress.Task task = progress.start(name, -1)) {
                                  search.searchStore(name, theirs, rows, task);
                                }
                              },
                              () ->
                                  hits.gap(
                                      name,
                                      "It is someone else's, and gives only its IDs.",
                                      false)));
            });
  }

  /**
   * Chunks arrive in any order, so each is searched alone. A match that spans chunks is still found
   * in the ledger.
   */
  private static void searchSink(
      String name,
      Sink.FullInventory inventory,
      SourceLedger source,
      Phrase phrase,
      MentionHits hits,
      Progress.Task task) {
    for (String storedAs : source.names()) {
      inventory.scan(
          storedAs,
          record -> {
            hits.add(source, record.key(), record.id(), name, phrase.in(record.id()));
            task.advance(1);
          },
          chunk ->
              hits.add(
                  source,
                  chunk.key(),
                  null,
                  name,
                  phrase.in(chunk.text()).or(phrase.in(requireNonNullElse(chunk.title(), "")))));
      if (hits.lacksAnId()) {
        inventory.scan(storedAs, record -> hits.name(record.key(), record.id()));
      }
    }
  }

  private void noteUnsearchedSinks(MentionHits hits) {
    for (SourceCatalog.SinkEntry store : engine.ledger().read(shared -> shared.catalog().sinks())) {
      if (store.isTracked()
          && engine.delivery().sinks().stream().noneMatch(to -> to.id() == store.id())) {
        hits.gap(
            StoreRegistry.copyName(store.name()),
            "Its store has left the config, and may have text that the ledger no longer has.",
            false);
      }
    }
  }

  private static void attempt(String name, MentionHits hits, Runnable search) {
    try {
      search.run();
    } catch (Problem outage) {
      if (Thread.currentThread().isInterrupted()) {
        throw outage;
      }
      hits.gap(name, outage.reason() + " " + outage.nextStep(), true);
    }
  }
}
