package dev.staygone.sinks.chroma;

import dev.staygone.spi.Advice;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a Chroma folder keeps of deleted rows.
 *
 * <p>The table {@code embeddings_queue} logs each write with its text, until the collection has had
 * about 1,000 more. The text then lies in free pages until a vacuum. Neither step touches the
 * full-text index, which keeps its letters and their positions until a merge, or the vector files.
 * We no longer know an erased record's text, so only a folder that never lost a row is known to be
 * without it.
 */
record DeletedText(ChromaFolder folder, ChromaFolder.Entry collection) {
  static final String REBUILD =
      "Rebuild the collections in a new Chroma folder, give that as the sink's path, and destroy the old folder."
          + " If the sink's address changed, retire the old store with: staygone sinks retire";

  /** What can be said of a server whose files we cannot see. */
  static final String UNSEEN =
      "Chroma keeps deleted text in its embeddings_queue, also after chroma vacuum, and its API does not show that table."
          + " Give the server's folder as the sink's path, so that its files can be read. "
          + REBUILD;

  private static final int PAGE = 5000;
  private static final Pattern UUID_NAME =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private static final String QUEUED =
      """
      select max(seq_id), count(*) filter (where topic like '%/' || ?1 and document is not null and not exists (
        select 1 from embeddings e join embedding_metadata m on m.id = e.id
        where e.segment_id = ?2 and e.embedding_id = q.id and m.key = 'chroma:document' and m.string_value = q.document))
      from (select seq_id, id, topic, iif(json_valid(metadata), metadata ->> '$."chroma:document"', null) as document
            from embeddings_queue where seq_id > ?3 order by seq_id limit ?4) q""";

  /** Chroma numbers the writes to all of a folder's collections from 1, and keeps the latest. */
  private static final String WRITES_WITHOUT_A_ROW =
      """
      select max((select coalesce(max(seq_id), 0) from embeddings_queue),
                 (select coalesce(max(seq_id), 0) from max_seq_id where typeof(seq_id) = 'integer'))
        - (select count(*) from embeddings)""";

  List<Advice> warnings() {
    long queued = queued();
    return queued == 0
        ? List.of()
        : List.of(
            new Advice(
                inQueue(queued)
                    + " No search finds it, but anyone who can read the folder does, also after chroma vacuum.",
                "Chroma drops those entries after about 1,000 more writes to the collection. To be rid of the text, rebuild the collections in a new folder and destroy this one."));
  }

  /** See {@link ForeignStore#remnants}. */
  Optional<String> remnants() {
    long queued = queued();
    if (queued > 0) {
      return Optional.of(inQueue(queued) + " chroma vacuum does not remove it. " + REBUILD);
    }
    if (hasLostRows()) {
      return Optional.of(
          "Chroma's embeddings_queue holds no deleted text, but rows were deleted or replaced in this folder."
              + " Its free pages, its full-text index and its vector files may still hold them. "
              + REBUILD);
    }
    return Optional.empty();
  }

  static ErasableCopy.ReadBack readBack(Optional<String> remnants) {
    return remnants
        .map(ErasableCopy.ReadBack::pending)
        .orElseGet(
            () ->
                ErasableCopy.ReadBack.clean(
                    ErasableCopy.Check.BYTES,
                    "Its folder was read: no row was ever deleted or replaced there, so it holds only the present rows.",
                    "Any folder that Chroma used before this one, and copies of it. "
                        + ErasableCopy.FREED_BLOCKS));
  }

  private static String inQueue(long entries) {
    return "Chroma's embeddings_queue still holds the text of %d deleted or replaced %s."
        .formatted(entries, entries == 1 ? "entry" : "entries");
  }

  /** How many entries of the queue have a text that their row no longer has. */
  private long queued() {
    record Page(long last, long count) {}
    long total = 0;
    long after = 0;
    do {
      List<Object> values = List.of(collection.id(), collection.segment(), after, PAGE);
      Page page =
          folder.read(
              connection -> {
                List<Page> pages = new ArrayList<>();
                ChromaFolder.query(
                    connection,
                    QUEUED,
                    values,
                    row -> pages.add(new Page(row.getLong(1), row.getLong(2))));
                return pages.get(0);
              });
      total += page.count();
      after = page.last();
    } while (after > 0);
    return total;
  }

  private boolean hasLostRows() {
    Set<String> segments = new HashSet<>();
    long surplus =
        folder.read(
            connection -> {
              ChromaFolder.query(
                  connection,
                  "select id from segments",
                  List.of(),
                  row -> segments.add(row.getString(1)));
              return ChromaFolder.number(connection, WRITES_WITHOUT_A_ROW);
            });
    // A deleted collection's numbers may be used again, but its vector files stay.
    try (Stream<Path> children = Files.list(folder.folder())) {
      return surplus != 0
          || children
              .map(child -> String.valueOf(child.getFileName()))
              .anyMatch(name -> UUID_NAME.matcher(name).matches() && !segments.contains(name));
    } catch (IOException e) {
      throw Problem.failed("Chroma's folder cannot be listed.", "Check its permissions.", e);
    }
  }
}
