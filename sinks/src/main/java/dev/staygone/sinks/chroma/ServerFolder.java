package dev.staygone.sinks.chroma;

import dev.staygone.spi.Advice;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The folder that a server writes to, if the config names it. */
record ServerFolder(Optional<Path> path) {
  List<Advice> warnings(ChromaCollection collection) {
    if (path.isEmpty()) {
      return List.of(
          new Advice(
              "Chroma keeps the text of deleted rows in its embeddings_queue, which its API does not show.",
              "To see how many, audit the server's folder too."));
    }
    return deletedText(path.get(), collection).warnings();
  }

  /** See {@link ForeignStore#remnants}. */
  Optional<String> remnants(ChromaCollection collection) {
    if (path.isEmpty()) {
      return Optional.of(DeletedText.UNSEEN);
    }
    DeletedText text = deletedText(path.get(), collection);
    return text.remnants()
        .or(
            () -> {
              // A copy from before a deletion has the same UUID, and never lost a row.
              long rows =
                  text.folder()
                      .read(
                          connection ->
                              ChromaFolder.number(
                                  connection,
                                  "select count(*) from embeddings where segment_id = ?",
                                  text.collection().segment()));
              return rows == collection.count()
                  ? Optional.empty()
                  : Optional.of(
                      "The server and the folder in the sink's path differ in their number of rows. Check that it is the server's own folder, and not a copy.");
            });
  }

  private static DeletedText deletedText(Path path, ChromaCollection collection) {
    ChromaFolder folder = new ChromaFolder(path);
    return folder.collections().stream()
        .filter(entry -> entry.id().equals(collection.id()))
        .map(entry -> new DeletedText(folder, entry))
        .findFirst()
        .orElseThrow(
            () ->
                Problem.failed(
                    "The folder in the sink's path does not hold the server's collection.",
                    "Set path to the folder that was given to chroma run."));
  }
}
