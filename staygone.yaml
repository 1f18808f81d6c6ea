# Mirrors this project's own manual into a Lucene index under .staygone/.
sources:
  docs: {type: folder, path: ./docs}
