package dev.staygone.sinks.sql;

import dev.staygone.sinks.sql.TableShape.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a framework gives its table, unless it is told otherwise. */
enum FrameworkLayout {
  LANGCHAIN("LangChain", "langchain_pg_embedding", "document", "cmetadata", "source"),
  LANGCHAIN_PGVECTORSTORE(
      "LangChain's PGVectorStore", null, "content", "langchain_metadata", "source"),
  /** A document's own ID is random by default, or else a path with a suffix for each part. */
  LLAMAINDEX("LlamaIndex", "data_llamaindex", "text", "metadata_", "file_path"),
  /** The file's name alone would make a ghost of every file in a subfolder. */
  LANGCHAIN4J("LangChain4j", null, "text", "metadata", "absolute_directory_path/file_name"),
  SPRING_AI("Spring AI", "vector_store", "content", "metadata", "source"),
  HAYSTACK("Haystack", "haystack_documents", "content", "meta", "file_path");

  private final String writer;
  private final @Nullable String table;
  private final String textColumn;
  private final String metadataColumn;
  private final String idFields;

  FrameworkLayout(
      String writer,
      @Nullable String table,
      String textColumn,
      String metadataColumn,
      String idFields) {
    this.writer = writer;
    this.table = table;
    this.textColumn = textColumn;
    this.metadataColumn = metadataColumn;
    this.idFields = idFields;
  }

  static Optional<FrameworkLayout> of(String table, TableShape shape) {
    return Stream.of(values()).filter(layout -> layout.fits(table, shape)).findFirst();
  }

  private boolean fits(String name, TableShape shape) {
    List<String> columns = shape.fields().stream().map(Field::name).toList();
    return switch (this) {
      case LANGCHAIN ->
          name.equals(table) && columns.containsAll(List.of("collection_id", metadataColumn));
      case LANGCHAIN_PGVECTORSTORE ->
          columns.contains("langchain_id") || columns.contains(metadataColumn);
      case LLAMAINDEX -> columns.containsAll(List.of("node_id", textColumn, metadataColumn));
      case LANGCHAIN4J -> columns.containsAll(List.of("embedding_id", "embedding", textColumn));
      // Many hand-made tables have the same names, with jsonb.
      case SPRING_AI ->
          columns.equals(List.of("id", textColumn, metadataColumn, "embedding"))
              && shape.fields().get(2).type().equals("json");
      case HAYSTACK -> columns.containsAll(List.of("blob_data", textColumn, metadataColumn));
    };
  }

  String writer() {
    return writer;
  }

  @Nullable String table() {
    return table;
  }

  String textColumn() {
    return textColumn;
  }

  String metadataColumn() {
    return metadataColumn;
  }

  List<String> idFields() {
    return List.of(idFields.split("/"));
  }
}
