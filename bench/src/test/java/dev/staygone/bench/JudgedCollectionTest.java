package dev.staygone.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.staygone.bench.JudgedCollection.JudgedQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JudgedCollectionTest {
  @TempDir Path folder;

  @Test
  void ndcgDiscountsByRankAndEndsAtTen() {
    JudgedQuery query = new JudgedQuery("", Map.of("a", 2, "b", 1));

    assertThat(query.ndcg(List.of("a", "b"))).isEqualTo(1);
    // (1 + 2 / log2(4)) / (2 + 1 / log2(3))
    assertThat(query.ndcg(List.of("b", "x", "a"))).isCloseTo(0.7602, within(0.0001));
    assertThat(query.ndcg(List.of("0123456789a".split("")))).isZero();
  }

  @Test
  void keepsTheQueriesThatTheDocumentsAnswer() throws IOException {
    Files.write(
        folder.resolve("corpus.jsonl"),
        List.of("{\"_id\":\"a\",\"text\":\"refunds\"}", "{\"_id\":\"b\",\"text\":\"leave\"}"));
    Files.write(
        folder.resolve("queries.jsonl"),
        List.of("{\"_id\":1,\"text\":\"a refund?\"}", "{\"_id\":2,\"text\":\"leave\"}"));
    assertThatThrownBy(() -> JudgedCollection.read(folder, 1)).hasMessageContaining("no query");
    Files.write(
        Files.createDirectory(folder.resolve("qrels")).resolve("test.tsv"),
        List.of("query-id\tcorpus-id\tscore", "1\ta\t2", "2\ta\t0", "2\tb\t1"));

    JudgedCollection collection = JudgedCollection.read(folder, 1);

    assertThat(collection.splits())
        .isEqualTo(Map.of("test", List.of(new JudgedQuery("a refund?", Map.of("a", 2)))));
    assertThat(RelevanceBenchmark.fts5(collection)).isEqualTo(Map.of("test", 1.0));
  }
}
