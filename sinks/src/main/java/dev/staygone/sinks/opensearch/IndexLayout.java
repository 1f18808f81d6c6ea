package dev.staygone.sinks.opensearch;

/** The names that a framework gives its documents' fields, unless it is told otherwise. */
enum IndexLayout {
  LANGCHAIN("LangChain", "metadata.source", "text", "vector_field"),
  LLAMAINDEX("LlamaIndex", "metadata.doc_id", "content", "embedding"),
  /** The file's name alone would make a ghost of every file in a subfolder. */
  LANGCHAIN4J(
      "LangChain4j", "metadata.absolute_directory_path/metadata.file_name", "text", "vector");

  final String writer;
  final String idField;
  final String textField;
  final String vectorField;

  IndexLayout(String writer, String idField, String textField, String vectorField) {
    this.writer = writer;
    this.idField = idField;
    this.textField = textField;
    this.vectorField = vectorField;
  }
}
