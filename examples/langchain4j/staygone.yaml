sources:
  docs: {type: folder, path: docs}
embeddings: {type: local}
sinks:
  store: {type: langchain4j, store: json-file, options: {file: store.json}}
