package dev.staygone.sinks.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names that a framework gives its table, unless it is told otherwise. */
enum FrameworkLayout {
  LANGCHAIN("langchain_pg_embedding", "cmetadata", "source"),
  LANGCHAIN_PGVECTORSTORE(null, "langchain_metadata", "source"),
  /** A document's own ID is random by default, or else a path with a suffix for each part. */
  LLAMAINDEX("data_llamaindex", "metadata_", "file_path"),
  /** The file's name alone would make a ghost of every file in a subfolder. */
  LANGCHAIN4J(null, "metadata", "absolute_directory_path/file_name");

  private final @Nullable String table;
  private final String metadataColumn;
  private final String idFields;

  FrameworkLayout(@Nullable String table, String metadataColumn, String idFields) {
    this.table = table;
    this.metadataColumn = metadataColumn;
    this.idFields = idFields;
  }

  @Nullable String table() {
    return table;
  }

  String metadataColumn() {
    return metadataColumn;
  }

  List<String> idFields() {
    return List.of(idFields.split("/"));
  }
}
