package dev.staygone.content;

import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the text that a parser finds into blocks, with its white space collapsed. */
final class BlockWriter {
  private static final Pattern BLANK_LINE = Pattern.compile("\\n[ \\t\\r]*+\\n");
  private static final Pattern INLINE_DATA =
      Pattern.compile("data:[\\w/+.-]{1,80};base64,[\\w+/=]*+");

  private final List<Block> document = new ArrayList<>();
  private final Deque<Table> tables = new ArrayDeque<>();
  private final StringBuilder text = new StringBuilder();
  private @Nullable Block title;
  private String gap = "";
  private String section = "";
  private int headingLevel;
  private int page;
  private int length;
  private boolean partial;

  /** A table that has not ended yet. Each cell of its current row holds blocks of its own. */
  private static final class Table {
    final List<Block> target;
    final List<List<Block>> cells = new ArrayList<>();
    boolean hasRows;

    Table(List<Block> target) {
      this.target = target;
    }
  }

  /** Ends the document. */
  List<Block> blocks() {
    endParagraph();
    while (!tables.isEmpty()) {
      endTable();
    }
    List<Block> all = new ArrayList<>(document);
    if (title != null) {
      all.add(0, title);
    }
    if (partial && !document.isEmpty()) {
      all.add(new Block(Block.Kind.PARTIAL, "", 0, 0));
    }
    return all;
  }

  /** See {@link Block.Kind#PARTIAL}. */
  void markPartial() {
    partial = true;
  }

  /** The first title that is not blank counts. */
  void title(String name) {
    String line = name.replace("\u00ad", "").replaceAll("[\\s\\p{Cc}]+", " ").strip();
    if (title == null && !line.isEmpty()) {
      count(line.length());
      title = new Block(Block.Kind.TITLE, line, 0, 0);
    }
  }

  /** Sets the page of what follows, or none for 0. */
  void page(int number) {
    endParagraph();
    page = number;
  }

  /** Adds to the current paragraph, and keeps line breaks. */
  void text(CharSequence characters) {
    for (int i = 0; i < characters.length(); i++) {
      char c = characters.charAt(i);
      if (c == '\n') {
        gap = "\n";
      } else if (c <= ' ' || c == '\u00a0') {
        gap = gap.isEmpty() ? " " : gap;
      } else if (c >= '\ufb00' && c <= '\ufb06') {
        // A ligature, such as the one character for "fi".
        text(Normalizer.normalize(String.valueOf(c), Normalizer.Form.NFKC));
      } else if (c == '\u2010' || c == '\u2011') {
        text("-");
      } else if (!isInvisible(c)) {
        startSection();
        count(1 + gap.length());
        text.append(text.isEmpty() ? "" : gap).append(c);
        gap = "";
      }
    }
  }

  void paragraph(CharSequence whole) {
    endParagraph();
    text(whole);
    endParagraph();
  }

  /** Adds plain text, where a blank line ends a paragraph. */
  void paragraphs(String plain) {
    BLANK_LINE.splitAsStream(INLINE_DATA.matcher(plain).replaceAll("")).forEach(this::paragraph);
  }

  /** Names a sheet or slide. The name becomes a heading only if text follows it. */
  void section(String name) {
    endParagraph();
    section = name;
  }

  /** Starts a slide. One without a title must not fall under the title of the one before. */
  void slide(int number, String slideTitle) {
    page(number);
    section(slideTitle.isBlank() ? "Slide " + number : "");
    heading(1, slideTitle);
  }

  /** Adds a part that was read on its own, without its title. */
  void append(List<Block> blocks) {
    append(blocks, 0);
  }

  /** Adds all of a document that was read on its own. */
  void appendDocument(List<Block> blocks) {
    title(titleOf(blocks));
    append(blocks);
  }

  private static String titleOf(List<Block> blocks) {
    return blocks.isEmpty() || blocks.get(0).kind() != Block.Kind.TITLE ? "" : blocks.get(0).text();
  }

  /** Adds an attachment under its name, or else its title. Its pages are not this document's. */
  void appendSection(String name, List<Block> blocks) {
    String itsTitle = titleOf(blocks);
    boolean repeated = blocks.size() > 1 && blocks.get(1).text().equals(itsTitle);
    page(0);
    section = "";
    heading(1, name.isBlank() && !repeated ? itsTitle : name);
    paragraph(name.isBlank() || repeated ? "" : itsTitle);
    append(blocks, 1);
  }

  private void append(List<Block> blocks, int deeper) {
    endParagraph();
    for (Block block : blocks) {
      if (block.kind() == Block.Kind.PARTIAL) {
        partial = true;
      } else if (block.kind() != Block.Kind.TITLE) {
        startSection();
        count(block.text().length());
        int level = block.level() == 0 ? 0 : block.level() + deeper;
        target().add(new Block(block.kind(), block.text(), level, page));
      }
    }
  }

  private void startSection() {
    if (!section.isEmpty()) {
      count(section.length());
      document.add(new Block(Block.Kind.HEADING, section, 1, page));
      section = "";
    }
  }

  /** A zero-width space stays in the scripts that have no other space between words. */
  private boolean isInvisible(char c) {
    return c == '\u00ad'
        || c == '\ufeff'
        || c == '\u2060'
        || (c == '\u200b' && (text.isEmpty() || text.charAt(text.length() - 1) < '\u0530'));
  }

  void heading(int level, CharSequence whole) {
    startHeading(level);
    text(whole);
    endHeading();
  }

  /** Until {@link #endHeading}, text is a heading. Level 0 is ordinary text. */
  void startHeading(int level) {
    endParagraph();
    headingLevel = level;
  }

  void endHeading() {
    startHeading(0);
  }

  void endParagraph() {
    if (!text.isEmpty()) {
      String whole = text.toString();
      target()
          .add(
              headingLevel > 0
                  ? new Block(Block.Kind.HEADING, whole.replace('\n', ' '), headingLevel, page)
                  : new Block(Block.Kind.PARAGRAPH, whole, 0, page));
    }
    text.setLength(0);
    gap = "";
  }

  void startTable() {
    endParagraph();
    tables.push(new Table(target()));
  }

  void startCell() {
    endParagraph();
    if (!tables.isEmpty()) {
      tables.element().cells.add(new ArrayList<>());
    }
  }

  /**
   * Ends a row of a format that does not mark headers, where the first full row is taken as one.
   */
  void endRow() {
    endParagraph();
    Table table = tables.peek();
    endRow(table != null && !table.hasRows && !isLayout(table.cells, false));
  }

  void endRow(boolean header) {
    endParagraph();
    Table table = tables.peek();
    if (table == null) {
      return;
    }
    List<List<Block>> filled = table.cells.stream().filter(cell -> !cell.isEmpty()).toList();
    if ((filled.size() < 2 && !table.hasRows) || isLayout(filled, header)) {
      filled.forEach(table.target::addAll);
    } else if (!filled.isEmpty()) {
      String row = join(table.cells);
      count(3 * table.cells.size());
      table.target.add(
          new Block(header ? Block.Kind.TABLE_HEADER : Block.Kind.TABLE_ROW, row, 0, page));
      table.hasRows = true;
    }
    table.cells.clear();
  }

  /** Adds a row of a sheet, from the text of its columns, which count from 0. */
  void row(SortedMap<Integer, String> columns) {
    for (int column = 0; !columns.isEmpty() && column <= columns.lastKey(); column++) {
      startCell();
      text(columns.getOrDefault(column, ""));
    }
    endRow();
  }

  void endTable() {
    endRow(false);
    tables.poll();
  }

  /** Pages and mails are often laid out with a table whose cells hold whole sections. */
  private static boolean isLayout(List<List<Block>> cells, boolean header) {
    return cells.stream()
        .flatMap(List::stream)
        .map(Block::kind)
        .anyMatch(kind -> kind != Block.Kind.PARAGRAPH && !(header && kind == Block.Kind.HEADING));
  }

  /** Empty cells stay, except at the end, so that each value is under its column's name. */
  private static String join(List<List<Block>> cells) {
    int end = cells.size();
    while (cells.get(end - 1).isEmpty()) {
      end--;
    }
    return cells.subList(0, end).stream()
        .map(cell -> cell.stream().map(Block::text).collect(Collectors.joining(" ")))
        .collect(Collectors.joining(" | "))
        .replace('\n', ' ')
        .strip();
  }

  private List<Block> target() {
    Table table = tables.peek();
    if (table == null) {
      return document;
    }
    return table.cells.isEmpty() ? table.target : table.cells.get(table.cells.size() - 1);
  }

  private void count(int characters) {
    length += characters;
    if (length > DocumentLimits.TEXT) {
      throw new UnreadableDocument(UnreadableReason.TOO_MUCH_TEXT);
    }
  }
}
