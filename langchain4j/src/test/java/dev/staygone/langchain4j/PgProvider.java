package dev.staygone.langchain4j;

import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.pgvector.PgVectorEmbeddingStore;
import dev.staygone.fixtures.TestPostgres;
import dev.staygone.kit.PostgresUrl;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** LangChain4j's own pgvector store, which takes only UUIDs. */
public final class PgProvider implements EmbeddingStoreProvider {
  @Override
  public String name() {
    return "pg";
  }

  @Override
  public EmbeddingStore<TextSegment> open(Map<String, String> options, int dimensions) {
    return PgVectorEmbeddingStore.datasourceBuilder()
        .datasource(PostgresUrl.parse(options.get("url")).dataSource())
        .table("handbook")
        .dimension(dimensions)
        .build();
  }

  static List<String> column(TestPostgres database, String query) {
    try (Connection connection = database.connect();
        ResultSet rows = connection.createStatement().executeQuery(query)) {
      List<String> cells = new ArrayList<>();
      while (rows.next()) {
        cells.add(rows.getString(1));
      }
      return cells;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
