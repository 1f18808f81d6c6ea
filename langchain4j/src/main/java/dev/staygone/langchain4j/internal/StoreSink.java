package dev.staygone.langchain4j.internal;

import static dev.langchain4j.store.embedding.filter.MetadataFilterBuilder.metadataKey;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.exception.UnsupportedFeatureException;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.staygone.langchain4j.EmbeddingStoreProvider;
import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes to an {@link EmbeddingStore}. That interface can neither compare before it writes nor list
 * what it holds, so there is no fence and no inventory.
 */
final class StoreSink implements Sink {
  /** Small enough for the request limits of hosted stores. */
  private static final int PER_CALL = 100;

  private static final String KEY = "record_key";

  private final String sinkName;
  private final EmbeddingStoreProvider provider;
  private final Map<String, String> options;
  private final VectorSpace space;
  private @Nullable EmbeddingStore<TextSegment> store;

  private record Row(String id, Embedding vector, TextSegment segment) {}

  StoreSink(
      String sinkName,
      EmbeddingStoreProvider provider,
      Map<String, String> options,
      VectorSpace space) {
    this.sinkName = sinkName;
    this.provider = provider;
    this.options = options;
    this.space = space;
  }

  /** The store has no place for a mark, so its loss goes unnoticed. */
  @Override
  public String claim(String ledgerId) {
    using(unused -> {});
    return provider.name();
  }

  @Override
  public Optional<Location> location() {
    return Optional.of(new OptionsLocation(provider.name(), options));
  }

  @Override
  public Set<Hash> apply(List<Change> changes) {
    List<String> keys = changes.stream().map(change -> change.key().toString()).toList();
    List<Row> rows = new ArrayList<>();
    for (Change change : changes) {
      if (change instanceof Put put) {
        IntStream.range(0, put.revision().chunks().size()).forEach(i -> rows.add(row(put, i)));
      }
    }
    using(
        store -> {
          // By key rather than by ID, since nothing says how many chunks the last revision had.
          inSlices(keys, some -> store.removeAll(metadataKey(KEY).isIn(some)));
          inSlices(
              rows,
              some ->
                  store.addAll(
                      some.stream().map(Row::id).toList(),
                      some.stream().map(Row::vector).toList(),
                      some.stream().map(Row::segment).toList()));
        });
    return Set.of();
  }

  @Override
  public Optional<ErasableCopy> erasableCopy() {
    return Optional.of(new Erasure());
  }

  /** A filtered search is all that the interface offers to read a store back. */
  private final class Erasure implements ErasableCopy {
    @Override
    public void erase(Set<Hash> keys) {
      using(store -> inSlices(texts(keys), some -> store.removeAll(metadataKey(KEY).isIn(some))));
    }

    @Override
    public ReadBack verify(Set<Hash> keys) {
      float[] anywhere = new float[space.dimensions()];
      Arrays.fill(anywhere, (float) (1 / Math.sqrt(anywhere.length)));
      AtomicBoolean found = new AtomicBoolean();
      using(
          store ->
              inSlices(
                  texts(keys),
                  some -> {
                    EmbeddingSearchRequest search =
                        EmbeddingSearchRequest.builder()
                            .queryEmbedding(Embedding.from(anywhere))
                            .filter(metadataKey(KEY).isIn(some))
                            .maxResults(1)
                            .build();
                    found.compareAndSet(false, !store.search(search).matches().isEmpty());
                  }));
      return found.get()
          ? ReadBack.pending(
              "A search of the store, filtered by the records' keys, still finds a segment.")
          : ReadBack.clean(
              Check.QUERY,
              "The store acknowledged the removals, and a search filtered by the records' keys finds nothing.",
              "Whatever an approximate search overlooks, and the store's own files, logs and backups.");
    }

    private static List<String> texts(Set<Hash> keys) {
      return keys.stream().map(Hash::toString).toList();
    }
  }

  private Row row(Put put, int chunk) {
    Revision revision = put.revision();
    Metadata metadata =
        new Metadata()
            .put(KEY, put.key().toString())
            .put("index", String.valueOf(chunk))
            .put("source", revision.source())
            .put("record_id", revision.id())
            .put("revision", revision.number())
            .put("title", storable(revision.title()))
            .put("model", space.model());
    // One key holds all fields, since a store may make a column or a mapping of each key.
    Map<String, String> fields = revision.shortFields();
    if (!fields.isEmpty()) {
      ObjectNode json = JsonNodeFactory.instance.objectNode();
      fields.forEach((name, value) -> json.put(storable(name), storable(value)));
      metadata.put("fields", json.toString());
    }
    ChunkPlace place = revision.placeOf(chunk);
    if (!place.headings().isEmpty()) {
      metadata.put("headings", storable(String.join(" > ", place.headings())));
    }
    if (place.page() > 0) {
      metadata.put("page", place.page());
    }
    String text = storable(revision.chunks().get(chunk));
    return new Row(
        // Many stores take no other kind of ID.
        UUID.nameUUIDFromBytes((put.key() + "#" + chunk).getBytes(UTF_8)).toString(),
        Embedding.from(revision.vectors().get(chunk)),
        // A segment must not be blank.
        TextSegment.from(text.trim().isBlank() ? "\uFFFD" : text, metadata));
  }

  /** One NUL would make a store on PostgreSQL refuse the whole batch, for good. */
  private static String storable(String text) {
    return text.replace('\0', '\uFFFD');
  }

  private static <T> void inSlices(List<T> items, Consumer<List<T>> call) {
    for (int from = 0; from < items.size(); from += PER_CALL) {
      call.accept(items.subList(from, Math.min(items.size(), from + PER_CALL)));
    }
  }

  private synchronized void using(Consumer<EmbeddingStore<TextSegment>> work) {
    try {
      if (store == null) {
        store = provider.open(options, space.dimensions());
      }
      work.accept(store);
    } catch (UnsupportedFeatureException | UnsupportedOperationException e) {
      throw Problem.badInput(
          "The store of sink '%s' cannot remove by a metadata filter, or cannot add with given IDs."
              .formatted(sinkName),
          "Use a store that has removeAll(Filter) and addAll(ids, embeddings, segments).");
    } catch (RuntimeException | LinkageError e) {
      // The store's own message could quote a segment or a password.
      throw Problem.failed(
          "The store of sink '%s' threw %s.".formatted(sinkName, e.getClass().getName()),
          "Check that it is up and takes vectors of %d dimensions, and see its own log."
              .formatted(space.dimensions()),
          e);
    }
  }

  @Override
  public boolean takesVectors() {
    return true;
  }

  @Override
  public synchronized void close() {
    if (store instanceof AutoCloseable open) {
      try {
        open.close();
      } catch (Exception e) {
        throw Problem.of(e);
      }
    }
  }
}
