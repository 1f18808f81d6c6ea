package dev.staygone.content;

import java.util.Set;
import java.util.regex.Pattern;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.DefaultHandler;

/** Turns the XHTML that a Tika parser emits into blocks. */
final class XhtmlBlocks extends DefaultHandler {
  /** These can appear inside a word. Any other element separates words. */
  private static final Set<String> INLINE =
      Names.of(
          "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark nobr q s samp small span"
              + " strike strong sub sup time tt u var wbr");

  /** The elements whose content a browser does not show. */
  static final Set<String> UNSEEN = Names.of("script style template iframe xml");

  private static final Set<String> LINES = Names.of("br dd dt li option");
  private static final Set<String> BLOCKS =
      Names.of(
          "article aside blockquote caption details div dl figure footer header hr main nav ol p pre"
              + " section ul");
  private static final Pattern UNSEEN_STYLE = Pattern.compile("(?i)(^|[;\\s])display\\s*:\\s*none");
  private static final int WIDEST_CELL = 50;

  private final BlockWriter out;
  private final boolean html;
  private final StringBuilder title = new StringBuilder();
  private int depth;
  private int preformatted;
  private boolean inBody;
  private boolean inTitle;

  /** The depth of the hidden element that is open, or 0. */
  private int hiddenFrom;

  private int headerCells;
  private int dataCells;

  /** How many columns the last cell covers beyond its own. */
  private int spanned;

  private XhtmlBlocks(BlockWriter out, boolean html) {
    this.out = out;
    this.html = html;
  }

  static XhtmlBlocks ofPage(BlockWriter out) {
    return new XhtmlBlocks(out, true);
  }

  /** An office file's title is an invisible property, often left over from a template. */
  static XhtmlBlocks ofOfficeFile(BlockWriter out) {
    return new XhtmlBlocks(out, false);
  }

  @Override
  public void startElement(String uri, String name, String qualified, Attributes attributes) {
    if (++depth > DocumentLimits.DEPTH) {
      throw new UnreadableDocument(UnreadableReason.TOO_DEEP);
    }
    if (hiddenFrom == 0 && isHidden(name, attributes)) {
      hiddenFrom = depth;
      if (!name.equals("title")) {
        out.markPartial();
      }
    }
    if (hiddenFrom > 0) {
      return;
    }
    switch (name) {
      case "title" -> inTitle = true;
      case "body" -> inBody = true;
      case "h1", "h2", "h3", "h4", "h5", "h6" -> out.startHeading(name.charAt(1) - '0');
      case "table" -> out.startTable();
      case "tr" -> headerCells = dataCells = spanned = 0;
      case "td", "th" -> startCell(name, attributes);
      default -> cross(name, 1);
    }
  }

  @Override
  public void endElement(String uri, String name, String qualified) {
    if (hiddenFrom > 0) {
      hiddenFrom = hiddenFrom == depth ? 0 : hiddenFrom;
    } else {
      switch (name) {
        case "title" -> {
          inTitle = false;
          out.title(title.toString());
        }
        case "h1", "h2", "h3", "h4", "h5", "h6" -> out.endHeading();
        case "table" -> out.endTable();
        case "tr" -> endRow();
        default -> cross(name, -1);
      }
    }
    depth--;
  }

  @Override
  public void characters(char[] characters, int start, int length) {
    if (hiddenFrom > 0) {
      return;
    }
    String text = new String(characters, start, length);
    if (inTitle) {
      title.append(text);
    } else if (html) {
      out.text(preformatted == 0 ? text.replace('\n', ' ') : text);
    } else {
      // Tika puts this character in place of the mark of a note or picture.
      out.text(text.replace('\ufffd', ' '));
    }
  }

  @Override
  public void ignorableWhitespace(char[] characters, int start, int length) {
    characters(characters, start, length);
  }

  /** A tab or a folded section is hidden only until the reader opens it. */
  private boolean isHidden(String name, Attributes attributes) {
    if (name.equals("title")) {
      return !html || inBody;
    }
    if (name.equals("body") || "tabpanel".equals(attributes.getValue("role"))) {
      return false;
    }
    String hidden = attributes.getValue("hidden");
    return (hidden != null && !hidden.equals("until-found"))
        || UNSEEN_STYLE.matcher(String.valueOf(attributes.getValue("style"))).find();
  }

  private void startCell(String name, Attributes attributes) {
    for (int i = 0; i <= spanned; i++) {
      out.startCell();
    }
    spanned = Math.max(0, Math.min(WIDEST_CELL, Xml.number(attributes.getValue("colspan"), 1) - 1));
    headerCells += name.equals("th") ? 1 : 0;
    dataCells += name.equals("td") ? 1 : 0;
  }

  private void endRow() {
    if (headerCells == 0) {
      out.endRow();
    } else {
      // One header cell beside data names its row, and not a column.
      out.endRow(headerCells > dataCells);
    }
  }

  private void cross(String name, int step) {
    preformatted += name.equals("pre") ? step : 0;
    if (BLOCKS.contains(name)) {
      out.endParagraph();
    } else if (!INLINE.contains(name)) {
      out.text(LINES.contains(name) ? "\n" : " ");
    }
  }
}
