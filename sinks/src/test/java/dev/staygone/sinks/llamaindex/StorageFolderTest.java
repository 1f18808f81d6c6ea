package dev.staygone.sinks.llamaindex;

import static dev.staygone.sinks.llamaindex.TestStorage.DOCSTORE;
import static dev.staygone.sinks.llamaindex.TestStorage.INDEX;
import static dev.staygone.sinks.llamaindex.TestStorage.JSON;
import static dev.staygone.sinks.llamaindex.TestStorage.VECTORS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStore.Row;
import dev.staygone.spi.ForeignStore.SavedRow;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Problem;
import dev.staygone.testkit.ForeignRowsFixture.Chunk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StorageFolderTest {
  @TempDir Path folder;
  private TestStorage storage;
  private ForeignStore.Rows rows;

  @BeforeEach
  void fill() {
    storage = new TestStorage(folder);
    storage.addChunks(
        true,
        List.of(
            new Chunk("private.md", "one", 1),
            new Chunk("private.md", "two", 1),
            new Chunk("b.md", "same", 1),
            new Chunk("b.md", "same", 1)));
    rows = storage.open().rows().orElseThrow();
  }

  @Test
  void theFolderOrItsDocstoreIsDetected() {
    StorageFolderType type = new StorageFolderType();
    List<ForeignStoreType.Detected> found = type.detect(folder.toString(), TestStorage.CONTEXT);

    assertThat(found.get(0).idFields())
        .extracting(ForeignStoreType.IdField::name)
        .startsWith("file_path")
        .endsWith("ref_doc_id");
    assertThat(type.detect(folder.resolve(DOCSTORE).toString(), TestStorage.CONTEXT))
        .isEqualTo(found);
    assertThat(type.detect(folder.resolve("other").toString(), TestStorage.CONTEXT)).isEmpty();
    assertThat(type.detect("http://127.0.0.1:1", TestStorage.CONTEXT)).isEmpty();
  }

  @Test
  void aRemovedDocumentLeavesNothingAndComesBackWhole() {
    List<JsonNode> before = content();

    List<SavedRow> saved = remove("n0", "n1");
    assertThat(content().toString()).doesNotContain("private", "n0", "n1");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder(DOCSTORE, INDEX, VECTORS);

    rows.restore(saved);
    assertThat(content()).isEqualTo(before);
  }

  @Test
  void aDocumentThatLacksANodeHasAHashThatMakesLlamaIndexReplaceIt() {
    List<SavedRow> first = remove("n0");
    assertThat(hash()).isEqualTo("incomplete-hash");
    assertThat(storage.read(DOCSTORE).at("/docstore~1ref_doc_info/doc private.md/node_ids"))
        .hasToString("[\"n1\"]");
    List<SavedRow> second = remove("n1");

    rows.restore(second);
    assertThat(hash()).isEqualTo("incomplete-hash");
    rows.restore(first);
    assertThat(hash()).isEqualTo("hash");
  }

  @Test
  void aSummaryIndexKeepsItsOrder() {
    storage.putIndex(
        "summary", "list", JSON.valueToTree(Map.of("nodes", List.of("n3", "n0", "n2", "n1"))));

    List<SavedRow> saved = remove("n0", "n1");
    assertThat(storage.index("summary").get("nodes")).hasToString("[\"n3\",\"n2\"]");
    rows.restore(saved);
    assertThat(storage.index("summary").get("nodes")).hasToString("[\"n3\",\"n0\",\"n2\",\"n1\"]");
  }

  @Test
  void equalNodesAreNoDuplicatesWhereTheyMayServeDifferentIndexes() {
    assertThat(kindsOfSame()).isOne();

    storage.putIndex("summary", "list", JSON.valueToTree(Map.of("nodes", List.of("n3"))));

    assertThat(kindsOfSame()).isEqualTo(2);
  }

  @Test
  void aNodeThatLostItsEmbeddingIsNoDuplicateOfOneThatHasIt() {
    ObjectNode vectors = storage.read(VECTORS);
    vectors.forEach(section -> ((ObjectNode) section).remove("n2"));
    storage.write(VECTORS, vectors);

    assertThat(kindsOfSame()).isEqualTo(2);
  }

  @Test
  void anEmbeddingWithNoNodeIsARowToo() {
    ObjectNode docstore = storage.read(DOCSTORE);
    docstore.withObjectProperty("docstore/data").remove("n0");
    storage.write(DOCSTORE, docstore);

    assertThat(scan())
        .filteredOn(row -> row.text() == null)
        .extracting(Row::id)
        .containsExactly("private.md");
    storage.open().remove(List.of("private.md"));
    assertThat(content().toString()).doesNotContain("private");
  }

  @Test
  void aRestoreThatCrashedAfterTheDocstoreIsFinishedByTheNext() {
    List<JsonNode> before = content();
    ObjectNode docstore = storage.read(DOCSTORE);
    List<SavedRow> saved = remove("n0", "n1");
    storage.write(DOCSTORE, docstore);

    rows.restore(saved);

    assertThat(content()).isEqualTo(before);
  }

  @Test
  void filesThatChangeMeanwhileAreNotReplaced() {
    assertThatThrownBy(() -> rows.remove(scan(), saved -> storage.add(true, List.of("new.md"))))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("changed while");

    assertThat(storage.dump()).hasSize(5).noneMatch(row -> row.contains(", ,"));
    assertThat(folder.toFile().list()).hasSize(3);
    assertThatThrownBy(() -> rows.scan(row -> storage.add(true, List.of("new.md"))))
        .isInstanceOf(Problem.class);
  }

  @Test
  void anIndexThatHoldsSummariesIsReadAndNotChanged() {
    storage.putIndex("tree", "tree", JSON.createObjectNode());
    List<JsonNode> before = content();

    assertThat(scan()).hasSize(4);
    assertThatThrownBy(() -> remove("n0")).hasMessageContaining("Nothing was changed");
    assertThat(content()).isEqualTo(before);
  }

  @Test
  void aFaissStoreIsReadPastAndNotChanged() throws IOException {
    Files.write(folder.resolve(VECTORS), new byte[] {'I', 'x', 'F', '2', -1});

    assertThat(scan()).hasSize(4);
    assertThatThrownBy(storage.open()::checkWritable).hasMessageContaining("Nothing was changed");
  }

  @Test
  void aFileThatIsCutShortIsAProblemThatQuotesNothing() throws IOException {
    Files.writeString(folder.resolve(DOCSTORE), "{\"docstore/data\": {\"n0\": secret");

    assertThatThrownBy(this::scan)
        .isInstanceOf(Problem.class)
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @Test
  void whatPythonWritesSurvivesARewrite() throws IOException {
    String odd = "[NaN,-Infinity,1e-09,0.10000000149011612,\"\\uD83D\"]";
    Files.writeString(
        folder.resolve(VECTORS),
        "{\"embedding_dict\": {\"n0\": " + odd + ", \"n1\": " + odd + "}}");

    rows.restore(remove("n0"));

    assertThat(folder.resolve(VECTORS))
        .hasContent("{\"embedding_dict\":{\"n1\":" + odd + ",\"n0\":" + odd + "}}");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aRewrittenFileKeepsItsPermissions() throws IOException {
    Set<PosixFilePermission> shared = PosixFilePermissions.fromString("rw-rw----");
    Files.setPosixFilePermissions(folder.resolve(DOCSTORE), shared);

    remove("n0");

    assertThat(Files.getPosixFilePermissions(folder.resolve(DOCSTORE))).isEqualTo(shared);
  }

  @Test
  void aPipelinesWholeDocumentGoesWithItsHash() throws IOException {
    String docstore =
        """
        {"docstore/metadata": {"d": {"doc_hash": "hash"}}, "docstore/data": {"d": {"__type__": "4",
         "__data__": {"metadata": {"site": "wiki", "file_path": "a.md"}, "text_resource": {"text": "all of it"}}}}}""";
    Files.writeString(folder.resolve(DOCSTORE), docstore);
    Files.delete(folder.resolve(VECTORS));
    Files.delete(folder.resolve(INDEX));
    assertThat(scan()).extracting(Row::text).containsExactly("all of it");

    List<SavedRow> saved = remove("d");
    assertThat(storage.read(DOCSTORE)).allMatch(JsonNode::isEmpty);
    rows.restore(saved);
    assertThat(storage.read(DOCSTORE)).isEqualTo(JSON.readTree(docstore));
  }

  @Test
  void anErasureWaitsForThePipelinesCache() throws IOException {
    assertThat(storage.open().compact().clean()).isTrue();

    Files.writeString(folder.resolve("llama_cache"), "{\"llama_cache\": {}}");

    assertThat(storage.open().remnants()).get().asString().contains("llama_cache");
    assertThat(storage.open().compact().clean()).isFalse();
    Files.writeString(folder.resolve("llama_cache"), "{}\n");
    assertThat(storage.open().remnants()).isEmpty();
  }

  private long kindsOfSame() {
    return scan().stream()
        .filter(row -> "same".equals(row.text()))
        .map(Row::metadata)
        .distinct()
        .count();
  }

  private String hash() {
    return storage.read(DOCSTORE).at("/docstore~1metadata/doc private.md/doc_hash").asText();
  }

  private List<JsonNode> content() {
    return List.of(storage.read(DOCSTORE), storage.read(VECTORS), storage.index("main"));
  }

  private List<Row> scan() {
    List<Row> found = new ArrayList<>();
    rows.scan(found::add);
    return found;
  }

  private List<SavedRow> remove(String... keys) {
    List<SavedRow> saved = new ArrayList<>();
    rows.remove(
        scan().stream().filter(row -> List.of(keys).contains(row.key())).toList(), saved::addAll);
    return saved;
  }
}
