package dev.staygone.langchain4j;

import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingStore;
import java.util.Map;

/**
 * Opens your store for a sink of {@code type: langchain4j}. Name the implementing class in {@code
 * META-INF/services/dev.staygone.langchain4j.EmbeddingStoreProvider}, and put its jars in {@code
 * STAYGONE_CLASSPATH}.
 *
 * <p>The store must support {@code removeAll(Filter)} with {@code isIn} on a text field, and a
 * write must be durable when it returns. The sink has no fence, so a stalled writer can bring
 * deleted text back. Read through a {@link LiveContentRetriever}.
 */
public interface EmbeddingStoreProvider {
  /** What the sink's {@code store} key calls this provider. */
  String name();

  /**
   * Is called before a process first writes. One thread at a time uses the result, which is closed
   * in the end if it is {@link AutoCloseable}. If this throws, it is called again later.
   *
   * @param options the sink's {@code options}
   * @param dimensions the size of the configured embeddings
   */
  EmbeddingStore<TextSegment> open(Map<String, String> options, int dimensions);
}
