package dev.staygone.content;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableHead;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;
import org.jsoup.parser.Tag;

/** Extracts what a reader of Markdown sees. Of links and pictures, only the words stay. */
final class MarkdownText {
  /** Deeper markup is read as text. */
  private static final int DEPTH = 100;

  private static final Pattern TAG = Pattern.compile("</?([\\w-]+)");

  /** These can appear inside a word. */
  private static final Set<String> WITHIN_WORDS =
      Set.of(
          "a", "abbr", "b", "code", "em", "font", "i", "kbd", "mark", "s", "span", "strong", "sub",
          "sup", "u", "wbr");

  private static final Pattern ANCHOR = Pattern.compile(" \\{#[\\w-]+}$");

  private final List<Block> blocks = new ArrayList<>();

  /** The number of the list item whose first paragraph comes next. */
  private String number = "";

  private MarkdownText() {}

  /**
   * The title is the front matter's, or else a top-level heading that comes before any other
   * heading.
   */
  static List<Block> blocks(String markdown) {
    FrontMatter front = FrontMatter.of(markdown);
    MarkdownText text = new MarkdownText();
    front.texts().forEach(value -> text.add(Block.Kind.PARAGRAPH, value, 0));
    text.readChildren(parse(markdown.substring(front.length())));
    Stream<String> heading =
        text.blocks.stream()
            .filter(block -> block.kind() == Block.Kind.HEADING)
            .limit(1)
            .filter(block -> block.level() == 1)
            .map(Block::text);
    Stream.concat(Stream.of(front.title()), heading)
        .filter(title -> !title.isEmpty())
        .findFirst()
        .ifPresent(title -> text.blocks.add(0, new Block(Block.Kind.TITLE, title, 0, 0)));
    return text.blocks;
  }

  private static Node parse(String markdown) {
    try {
      // Short rows are filled up, so a wide header could make millions of cells from a few bytes.
      return parser()
          .extensions(List.of(TablesExtension.builder().maxCells(markdown.length() + 1000).build()))
          .build()
          .parse(markdown);
    } catch (IllegalArgumentException tooManyCells) {
      return parser().build().parse(markdown);
    }
  }

  private static Parser.Builder parser() {
    return Parser.builder().maxOpenBlockParsers(DEPTH).maxInlineNesting(DEPTH);
  }

  private void readChildren(Node parent) {
    int position =
        parent instanceof OrderedList list
            ? Objects.requireNonNullElse(list.getMarkerStartNumber(), 1)
            : 0;
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      if (parent instanceof OrderedList) {
        number = position++ + ". ";
      }
      read(child);
    }
  }

  private void read(Node node) {
    if (node instanceof Heading heading) {
      add(Block.Kind.HEADING, ANCHOR.matcher(lineOf(heading)).replaceFirst(""), heading.getLevel());
    } else if (node instanceof Paragraph) {
      add(Block.Kind.PARAGRAPH, number + textOf(node), 0);
    } else if (node instanceof FencedCodeBlock code) {
      add(Block.Kind.PARAGRAPH, code.getLiteral(), 0);
    } else if (node instanceof IndentedCodeBlock code) {
      add(Block.Kind.PARAGRAPH, code.getLiteral(), 0);
    } else if (node instanceof HtmlBlock html) {
      HtmlFragment.blocks(html.getLiteral())
          .forEach(
              block ->
                  add(
                      block.kind() == Block.Kind.TITLE ? Block.Kind.PARAGRAPH : block.kind(),
                      block.text(),
                      block.level()));
    } else if (node instanceof TableRow row) {
      addRow(row);
    } else {
      readChildren(node);
    }
  }

  private void addRow(TableRow row) {
    List<String> cells = new ArrayList<>();
    for (Node cell = row.getFirstChild(); cell != null; cell = cell.getNext()) {
      cells.add(lineOf(cell));
    }
    while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
      cells.remove(cells.size() - 1);
    }
    add(
        row.getParent() instanceof TableHead ? Block.Kind.TABLE_HEADER : Block.Kind.TABLE_ROW,
        String.join(" | ", cells).strip(),
        0);
  }

  private void add(Block.Kind kind, String text, int level) {
    number = "";
    if (!text.isBlank()) {
      blocks.add(new Block(kind, text.stripTrailing(), level, 0));
    }
  }

  private static String lineOf(Node node) {
    return textOf(node).replace('\n', ' ');
  }

  private static String textOf(Node node) {
    StringBuilder text = new StringBuilder();
    appendInline(node, text);
    return text.toString().strip();
  }

  private static void appendInline(Node parent, StringBuilder text) {
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      if (node instanceof Text words) {
        text.append(words.getLiteral());
      } else if (node instanceof Code code) {
        text.append(code.getLiteral());
      } else if (node instanceof SoftLineBreak || node instanceof HardLineBreak) {
        text.append('\n');
      } else if (node instanceof HtmlInline html) {
        text.append(inPlaceOf(html.getLiteral()));
      } else {
        appendInline(node, text);
      }
    }
  }

  /** A bare tag that HTML does not have is a placeholder or a type's parameter, so it stays. */
  private static String inPlaceOf(String html) {
    Matcher tag = TAG.matcher(html);
    if (!tag.lookingAt()) {
      return "";
    }
    String name = tag.group(1).toLowerCase(Locale.ROOT);
    if (html.equals("<" + tag.group(1) + ">") && !Tag.isKnownTag(name)) {
      return html;
    }
    return WITHIN_WORDS.contains(name) ? "" : name.equals("br") ? "\n" : " ";
  }
}
