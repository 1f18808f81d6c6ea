package dev.staygone.sinks.llamaindex;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Settings;
import dev.staygone.testkit.ForeignRowsFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes and reads the files as LlamaIndex does, each whole. */
final class TestStorage implements ForeignRowsFixture {
  static final String DOCSTORE = "docstore.json";
  static final String INDEX = "index_store.json";
  static final String VECTORS = "default__vector_store.json";
  static final ObjectMapper JSON = new ObjectMapper();
  static final ConnectorContext CONTEXT = new ConnectorContext(Path.of("data"), Clock.systemUTC());

  final Path folder;
  private int written;

  TestStorage(Path folder) {
    this.folder = folder;
    write(DOCSTORE, JSON.createObjectNode());
    write(VECTORS, JSON.createObjectNode());
    write(INDEX, JSON.createObjectNode());
    putIndex(
        "main",
        "vector_store",
        JSON.valueToTree(Map.of("summary", "\"é\" \\ \n", "nodes_dict", Map.of())));
  }

  @Override
  public ForeignStore open() {
    StorageFolderType type = new StorageFolderType();
    Map<String, ?> values = Map.of("path", folder.toString(), "filter", Map.of("site", site(true)));
    return type.open(
        "theirs", Settings.of("sinks.theirs", values, folder).checked(type.options()), CONTEXT);
  }

  @Override
  public void add(boolean admitted, List<String> ids) {
    addChunks(admitted, ids.stream().map(id -> new Chunk(id, "text", 1)).toList());
  }

  /** Keys count up from n0, and a document's ID is "doc " and its path. */
  @Override
  public void addChunks(boolean admitted, List<Chunk> chunks) {
    ObjectNode docstore = read(DOCSTORE);
    ObjectNode vectors = read(VECTORS);
    ObjectNode index = index("main");
    for (Chunk chunk : chunks) {
      String key = "n" + written++;
      String document = (admitted ? "doc " : "other ") + chunk.id();
      ObjectNode metadata =
          JSON.createObjectNode()
              .put("site", site(admitted))
              .put("file_path", chunk.id())
              .put("page_label", chunk.page())
              .put("creation_date", key);
      ObjectNode data =
          docstore
              .withObjectProperty("docstore/data")
              .putObject(key)
              .put("__type__", "1")
              .putObject("__data__")
              .put("text", chunk.text());
      data.set("metadata", metadata);
      data.putObject("relationships").putObject("1").put("node_id", document);
      docstore
          .withObjectProperty("docstore/metadata")
          .putObject(key)
          .put("doc_hash", "hash " + key)
          .put("ref_doc_id", document);
      docstore.withObjectProperty("docstore/metadata").putObject(document).put("doc_hash", "hash");
      ObjectNode info =
          docstore.withObjectProperty("docstore/ref_doc_info").withObjectProperty(document);
      info.withArrayProperty("node_ids").add(key);
      info.putIfAbsent("metadata", metadata);
      vectors.withObjectProperty("embedding_dict").putArray(key).add(written / 7.0).add(1e-9);
      vectors.withObjectProperty("text_id_to_ref_doc_id").put(key, document);
      vectors
          .withObjectProperty("metadata_dict")
          .set(key, metadata.deepCopy().put("ref_doc_id", document));
      index.withObjectProperty("nodes_dict").put(key, key);
    }
    write(DOCSTORE, docstore);
    write(VECTORS, vectors);
    putIndex("main", "vector_store", index);
  }

  @Override
  public void edit(String text, Chunk changed) {
    ObjectNode docstore = read(DOCSTORE);
    for (JsonNode node : docstore.path("docstore/data")) {
      if (node.get("__data__") instanceof ObjectNode data
          && data.get("text").asText().equals(text)) {
        data.put("text", changed.text())
            .withObjectProperty("metadata")
            .put("file_path", changed.id());
      }
    }
    write(DOCSTORE, docstore);
  }

  @Override
  public List<String> dump() {
    ObjectNode docstore = read(DOCSTORE);
    List<JsonNode> parts =
        new ArrayList<>(
            List.of(
                docstore.path("docstore/data"),
                docstore.path("docstore/metadata"),
                index("main").get("nodes_dict")));
    read(VECTORS).forEach(parts::add);
    return docstore
        .path("docstore/data")
        .propertyStream()
        .map(node -> parts.stream().map(part -> part.path(node.getKey())).toList().toString())
        .toList();
  }

  @Override
  public List<String> ids(boolean admitted) {
    return read(DOCSTORE)
        .path("docstore/data")
        .valueStream()
        .map(node -> node.at("/__data__/metadata"))
        .filter(metadata -> metadata.get("site").asText().equals(site(admitted)))
        .map(metadata -> metadata.get("file_path").textValue())
        .toList();
  }

  @Override
  public void lose() {
    assertThat(folder.resolve(DOCSTORE).toFile().delete()).isTrue();
  }

  @Override
  public boolean exists() {
    return Files.exists(folder.resolve(DOCSTORE));
  }

  ObjectNode index(String id) {
    try {
      return (ObjectNode)
          JSON.readTree(read(INDEX).get("index_store/data").get(id).get("__data__").asText());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void putIndex(String id, String type, JsonNode data) {
    ObjectNode store = read(INDEX);
    store
        .withObjectProperty("index_store/data")
        .putObject(id)
        .put("__type__", type)
        .put("__data__", data.toString());
    write(INDEX, store);
  }

  ObjectNode read(String file) {
    try {
      return (ObjectNode) JSON.readTree(folder.resolve(file).toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void write(String file, JsonNode content) {
    try {
      JSON.writerWithDefaultPrettyPrinter().writeValue(folder.resolve(file).toFile(), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String site(boolean admitted) {
    return admitted ? "wiki" : "Wiki";
  }
}
