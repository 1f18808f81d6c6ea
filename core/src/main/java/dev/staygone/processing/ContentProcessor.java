package dev.staygone.processing;

import dev.staygone.spi.Body;
import dev.staygone.spi.ChunkPlace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parses and chunks a record's body. The engine may call it from several threads. */
public interface ContentProcessor {
  Result process(Body body);

  /** Whether this document's chunks are worth keeping rather than making again. */
  default boolean isCostly(Body.Document document) {
    return true;
  }

  /** Cuts a document as 0.1.0 cut those that it did not parse. */
  default Result processAsPlainText(Body.Document document) {
    return process(document);
  }

  /**
   * Names the user's settings for chunks, and is empty for the default. When it changes, every
   * record is cut again.
   */
  default String settings() {
    return "";
  }

  /**
   * Names everything that a costly document's chunks depend on, other than its bytes and its
   * extension.
   */
  default String method() {
    return settings();
  }

  /** What became of one body. */
  sealed interface Result {}

  /**
   * The body's text in order. There are no chunks where it has no text.
   *
   * @param places one for each chunk, or none where no chunk has a heading or a page
   * @param repeats how many of each chunk's first characters repeat earlier text, or none where no
   *     chunk does
   * @param title the document's own, or empty
   * @param partial whether another extractor may find sentences that these chunks lack
   */
  record Chunks(
      List<String> chunks,
      List<ChunkPlace> places,
      List<Integer> repeats,
      String title,
      boolean partial)
      implements Result {
    public Chunks {
      if (!places.isEmpty() && places.stream().allMatch(ChunkPlace.NONE::equals)) {
        places = List.of();
      }
      if (!repeats.isEmpty() && Collections.max(repeats) == 0) {
        repeats = List.of();
      }
    }

    public Chunks(
        List<String> chunks, List<ChunkPlace> places, List<Integer> repeats, String title) {
      this(chunks, places, repeats, title, false);
    }

    public Chunks(List<String> chunks) {
      this(chunks, List.of(), List.of(), "");
    }

    /** The text as it runs, without overlaps and repeated table headers. */
    public List<String> withoutRepeats() {
      return repeats.isEmpty()
          ? chunks
          : IntStream.range(0, chunks.size())
              .mapToObj(i -> chunks.get(i).substring(repeats.get(i)))
              .toList();
    }

    /**
     * For the cache: the title, whether it is partial, and then each chunk's text, repeat, page,
     * number of headings and headings.
     */
    public List<String> flattened() {
      List<String> texts = new ArrayList<>(List.of(title, Boolean.toString(partial)));
      for (int i = 0; i < chunks.size(); i++) {
        ChunkPlace place = places.isEmpty() ? ChunkPlace.NONE : places.get(i);
        texts.add(chunks.get(i));
        IntStream.of(repeats.isEmpty() ? 0 : repeats.get(i), place.page(), place.headings().size())
            .forEach(number -> texts.add(Integer.toString(number)));
        texts.addAll(place.headings());
      }
      return texts;
    }

    public static Chunks ofFlattened(List<String> flattened) {
      Iterator<String> texts = flattened.iterator();
      String title = texts.next();
      boolean partial = Boolean.parseBoolean(texts.next());
      List<String> chunks = new ArrayList<>();
      List<ChunkPlace> places = new ArrayList<>();
      List<Integer> repeats = new ArrayList<>();
      while (texts.hasNext()) {
        chunks.add(texts.next());
        repeats.add(Integer.parseInt(texts.next()));
        int page = Integer.parseInt(texts.next());
        int headings = Integer.parseInt(texts.next());
        places.add(new ChunkPlace(Stream.generate(texts::next).limit(headings).toList(), page));
      }
      return new Chunks(chunks, places, repeats, title, partial);
    }
  }

  /**
   * The body itself is at fault, so the record becomes a dead letter.
   *
   * @param reason a sentence that quotes nothing from the body
   */
  record Unprocessable(String reason) implements Result {}
}
