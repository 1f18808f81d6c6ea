package dev.staygone.handbook;

import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.filter.Filter;
import dev.langchain4j.store.embedding.inmemory.InMemoryEmbeddingStore;
import dev.staygone.langchain4j.EmbeddingStoreProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A store that needs no server. For a real one, {@link #open} is a call of its builder. */
public final class JsonFileProvider implements EmbeddingStoreProvider {
  @Override
  public String name() {
    return "json-file";
  }

  @Override
  public EmbeddingStore<TextSegment> open(Map<String, String> options, int dimensions) {
    Path file = Path.of(options.getOrDefault("file", "store.json"));
    return new InMemoryEmbeddingStore<>() {
      @Override
      public void addAll(List<String> ids, List<Embedding> vectors, List<TextSegment> segments) {
        edit(file, store -> store.addAll(ids, vectors, segments));
      }

      @Override
      public void removeAll(Filter filter) {
        edit(file, store -> store.removeAll(filter));
      }
    };
  }

  private static void edit(Path file, Consumer<EmbeddingStore<TextSegment>> change) {
    InMemoryEmbeddingStore<TextSegment> store =
        Files.exists(file) ? InMemoryEmbeddingStore.fromFile(file) : new InMemoryEmbeddingStore<>();
    change.accept(store);
    store.serializeToFile(file);
  }
}
