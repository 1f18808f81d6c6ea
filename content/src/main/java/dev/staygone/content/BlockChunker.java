package dev.staygone.content;

import dev.staygone.processing.ContentProcessor.Chunks;
import dev.staygone.spi.ChunkPlace;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Cuts a document along its structure. A heading, a page and the end of a table each start a new
 * chunk. A heading is in the first chunk of its section, and a table's header is in every chunk of
 * that table.
 */
final class BlockChunker {
  /** Of a title or a heading in a place, since sinks store those with every chunk. */
  private static final int LONGEST_NAME = 200;

  private final ChunkSize size;
  private final List<String> chunks = new ArrayList<>();
  private final List<ChunkPlace> places = new ArrayList<>();
  private final List<Integer> repeats = new ArrayList<>();
  private final Deque<Block> headings = new ArrayDeque<>();

  /** The text that is in no chunk yet. */
  private final StringBuilder prose = new StringBuilder();

  private Block.Kind lastInProse = Block.Kind.TITLE;
  private ChunkPlace place = ChunkPlace.NONE;

  private BlockChunker(ChunkSize size) {
    this.size = size;
  }

  static Chunks ofText(String text, ChunkSize size) {
    return overlapping(Chunker.chunk(text, size.words() - size.overlap()), size);
  }

  static Chunks ofText(Reader text, ChunkSize size) {
    return overlapping(Chunker.chunk(text, size.words() - size.overlap()), size);
  }

  static Chunks ofBlocks(List<Block> blocks, ChunkSize size) {
    return new BlockChunker(size).cut(blocks);
  }

  private static Chunks overlapping(List<String> pieces, ChunkSize size) {
    if (size.overlap() == 0) {
      return new Chunks(pieces);
    }
    List<String> chunks = new ArrayList<>();
    List<Integer> repeats = new ArrayList<>();
    String before = "";
    for (String piece : pieces) {
      String chunk = join(before, " ", piece);
      chunks.add(chunk);
      repeats.add(chunk.length() - piece.length());
      before = Chunker.lastWords(piece, size.overlap());
    }
    return new Chunks(chunks, List.of(), repeats, "");
  }

  private Chunks cut(List<Block> blocks) {
    String title = "";
    boolean partial = false;
    String header = "";
    for (int at = 0, next; at < blocks.size(); at = next) {
      Block block = blocks.get(at);
      next = at + 1;
      turnTo(block.page());
      switch (block.kind()) {
        case TITLE -> {
          title = shortened(block.text());
          if (next == blocks.size() || !blocks.get(next).text().equals(block.text())) {
            append(block);
          }
        }
        case PARTIAL -> partial = true;
        case HEADING -> {
          header = "";
          beginSection(block);
        }
        case PARAGRAPH -> {
          header = "";
          append(block);
        }
        case TABLE_HEADER, TABLE_ROW -> {
          while (next < blocks.size()
              && blocks.get(next).kind() == Block.Kind.TABLE_ROW
              && blocks.get(next).page() == block.page()) {
            next++;
          }
          boolean begins = block.kind() == Block.Kind.TABLE_HEADER;
          header = begins ? block.text() : header;
          addTable(
              header,
              begins,
              blocks.subList(begins ? at + 1 : at, next).stream().map(Block::text).toList());
        }
      }
    }
    endProse();
    return new Chunks(chunks, places, repeats, title, partial);
  }

  private void turnTo(int page) {
    if (page != place.page()) {
      if (lastInProse != Block.Kind.TITLE) {
        endProse();
      }
      place = new ChunkPlace(place.headings(), page);
    }
  }

  /** A heading that only a deeper one follows stays with that one. */
  private void beginSection(Block heading) {
    boolean closes = !headings.isEmpty() && headings.getLast().level() >= heading.level();
    if (closes || lastInProse == Block.Kind.PARAGRAPH) {
      endProse();
    }
    headings.removeIf(above -> above.level() >= heading.level());
    headings.addLast(heading);
    place =
        new ChunkPlace(headings.stream().map(one -> shortened(one.text())).toList(), place.page());
    append(heading);
  }

  private void append(Block block) {
    prose.append(gapAfterProse()).append(block.text());
    lastInProse = block.kind();
  }

  /** A blank line after a heading would invite a cut there. */
  private String gapAfterProse() {
    return prose.isEmpty() ? "" : lastInProse == Block.Kind.HEADING ? "\n" : "\n\n";
  }

  private void endProse() {
    Chunks cut = ofText(prose.toString(), size);
    for (int i = 0; i < cut.chunks().size(); i++) {
      add(cut.chunks().get(i), cut.repeats().isEmpty() ? 0 : cut.repeats().get(i));
    }
    prose.setLength(0);
  }

  /** Adds one page's rows of a table. The text before it joins its first chunk if there is room. */
  private void addTable(String header, boolean begins, List<String> rows) {
    String repeated = shortenedHeader(header);
    String start = repeated;
    int repeat = repeated.length() + 1;
    if (begins || header.isEmpty()) {
      int room =
          Math.max(
              size.words() / 2, size.words() - (rows.isEmpty() ? 0 : Chunker.weight(rows.get(0))));
      if (Chunker.weight(prose + gapAfterProse() + header) > room) {
        endProse();
      }
      prose.append(header.isEmpty() ? "" : gapAfterProse()).append(header);
      if (rows.isEmpty() || Chunker.weight(prose.toString()) > room) {
        endProse();
      } else {
        start = prose.toString();
        repeat = 0;
        prose.setLength(0);
      }
    }
    for (int from = 0, to; from < rows.size(); from = to) {
      int room = size.words() - (start.isEmpty() ? 0 : Chunker.weight(start));
      to = Math.max(from + 1, endOfChunk(rows, from, room));
      String text = String.join("\n", rows.subList(from, to));
      for (String piece :
          to > from + 1 || Chunker.weight(text) <= room
              ? List.of(text)
              : Chunker.chunk(text, room)) {
        add(join(start, "\n", piece), start.isEmpty() ? 0 : repeat);
        start = repeated;
        repeat = repeated.length() + 1;
      }
    }
  }

  /**
   * As in prose, a hash picks among good places to cut, so that a new row changes only the chunks
   * near it.
   */
  private static int endOfChunk(List<String> rows, int from, int room) {
    int best = from;
    int bestHash = Integer.MIN_VALUE;
    for (int at = from, used = 0; at < rows.size(); at++) {
      used += Chunker.weight(rows.get(at));
      if (used > room) {
        return best;
      }
      int hash = used < room / 2 ? Integer.MIN_VALUE : rows.get(at).hashCode() * 0x9E3779B1;
      if (hash >= bestHash) {
        best = at + 1;
        bestHash = hash;
      }
    }
    return rows.size();
  }

  /** The first columns' names, as far as they fill no more than half of a chunk. */
  private String shortenedHeader(String header) {
    int end = 0;
    while (end < header.length()) {
      int bar = header.indexOf(" | ", end + 1);
      int next = bar < 0 ? header.length() : bar;
      if (Chunker.weight(header.substring(0, next)) > size.words() / 2) {
        break;
      }
      end = next;
    }
    return header.substring(0, end);
  }

  private void add(String chunk, int repeat) {
    chunks.add(chunk);
    places.add(place);
    repeats.add(repeat);
  }

  private static String join(String first, String gap, String second) {
    return first.isEmpty() ? second : first + gap + second;
  }

  private static String shortened(String name) {
    return name.length() <= LONGEST_NAME
        ? name
        : name.substring(0, name.offsetByCodePoints(LONGEST_NAME, -1)) + "…";
  }
}
