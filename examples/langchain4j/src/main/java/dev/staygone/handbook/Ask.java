package dev.staygone.handbook;

import static java.util.stream.Collectors.joining;

import dev.langchain4j.model.embedding.onnx.allminilml6v2q.AllMiniLmL6V2QuantizedEmbeddingModel;
import dev.langchain4j.rag.content.retriever.ContentRetriever;
import dev.langchain4j.rag.content.retriever.EmbeddingStoreContentRetriever;
import dev.langchain4j.rag.query.Query;
import dev.langchain4j.store.embedding.inmemory.InMemoryEmbeddingStore;
import dev.staygone.api.HitFilter;
import dev.staygone.langchain4j.LiveContentRetriever;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;

/** Asks the store a question, first directly and then through the ledger. */
public final class Ask {
  private Ask() {}

  public static void main(String[] args) throws SQLException {
    System.out.print(answer(Path.of(""), String.join(" ", args)));
  }

  static String answer(Path home, String question) throws SQLException {
    // The model's tokenizer would otherwise contact the network.
    System.setProperty("ai.djl.offline", "true");
    ContentRetriever plain =
        EmbeddingStoreContentRetriever.builder()
            .embeddingStore(InMemoryEmbeddingStore.fromFile(home.resolve("store.json")))
            .embeddingModel(new AllMiniLmL6V2QuantizedEmbeddingModel())
            .build();
    Path data = home.resolve(".staygone");
    try (HitFilter docs =
        HitFilter.open(
            "jdbc:sqlite:" + data.resolve("ledger.db"), data.resolve("hash.key"), "docs")) {
      ContentRetriever live = LiveContentRetriever.ofSink(plain, Map.of("docs", docs));
      return "  the store finds: %s%n  the user sees:   %s%n"
          .formatted(files(plain, question), files(live, question));
    }
  }

  private static String files(ContentRetriever retriever, String question) {
    return retriever.retrieve(Query.from(question)).stream()
        .map(hit -> hit.textSegment().metadata().getString("record_id"))
        .collect(joining(", "));
  }
}
