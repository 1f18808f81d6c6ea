package dev.staygone.langchain4j.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.exception.UnsupportedFeatureException;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.filter.Filter;
import dev.langchain4j.store.embedding.inmemory.InMemoryEmbeddingStore;
import dev.staygone.langchain4j.EmbeddingStoreProvider;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoreSinkTest {
  private static final VectorSpace SPACE = new VectorSpace("model", 1);

  private final List<String> added = new ArrayList<>();
  private RuntimeException removalFailure;

  private final Sink sink = new StoreSink("store", new Provider(), Map.of(), SPACE);

  private final class Provider implements EmbeddingStoreProvider {
    @Override
    public String name() {
      return "memory";
    }

    @Override
    public EmbeddingStore<TextSegment> open(Map<String, String> options, int dimensions) {
      return new InMemoryEmbeddingStore<>() {
        @Override
        public void removeAll(Filter filter) {
          if (removalFailure != null) {
            throw removalFailure;
          }
        }

        @Override
        public void addAll(List<String> ids, List<Embedding> vectors, List<TextSegment> segments) {
          segments.forEach(segment -> added.add(segment.text()));
        }
      };
    }
  }

  private void put(String text) {
    var revision =
        new Sink.Revision(
            "wiki", "d", 1, "", List.of(text), Readers.EVERYONE, List.of(new float[] {1}));
    sink.apply(List.of(new Sink.Put(Hash.ZERO, 1, revision)));
  }

  @Test
  void storeThatCannotRemoveIsGivenNothing() {
    removalFailure = new UnsupportedFeatureException("Not supported yet.");

    assertThat(catchThrowableOfType(Problem.class, () -> put("text")).isBadInput()).isTrue();
    assertThat(added).isEmpty();
  }

  @Test
  void outageIsRetriedAndQuotesNothing() {
    removalFailure = new IllegalStateException("confidential");

    Problem problem = catchThrowableOfType(Problem.class, () -> put("text"));

    assertThat(problem.isBadInput()).isFalse();
    assertThat(problem.reason()).contains("IllegalStateException").doesNotContain("confidential");
    removalFailure = null;
    put("text");
    assertThat(added).containsExactly("text");
  }

  @Test
  void blankTextAndNulDoNotBlockABatch() {
    put(" ");
    put("a\0b");

    assertThat(added).containsExactly("\uFFFD", "a\uFFFDb");
  }

  @Test
  void unknownProviderIsRefusedWithThoseThatExist() {
    Settings settings = Settings.of("sinks.store", Map.of("store", "qdrant"), Path.of(""));
    ConnectorContext context = new ConnectorContext(Path.of("unused"), Clock.systemUTC(), SPACE);

    assertThatThrownBy(() -> new StoreSinkType().open("store", settings, context))
        .hasMessageContaining("[pg]");
  }
}
