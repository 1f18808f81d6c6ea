package dev.staygone.content;

import java.util.Set;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.DefaultHandler;

/** Turns the XHTML that a Tika parser emits into blocks. */
final class XhtmlBlocks extends DefaultHandler {
  /** These can appear inside a word. Any other element separates words. */
  private static final Set<String> INLINE =
      names(
          "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark nobr q s samp small span"
              + " strike strong sub sup time tt u var wbr");

  private static final Set<String> LINES = names("br dd dt li option");
  private static final Set<String> BLOCKS =
      names("article aside blockquote div dl footer header hr main nav ol p pre section ul");

  private final BlockWriter out;
  private final boolean html;
  private final StringBuilder title = new StringBuilder();
  private int depth;
  private int preformatted;
  private boolean inTitle;
  private int page;

  XhtmlBlocks(BlockWriter out, DocumentFormat format) {
    this.out = out;
    html = format == DocumentFormat.HTML;
  }

  @Override
  public void startElement(String uri, String name, String qualified, Attributes attributes) {
    if (++depth > DocumentLimits.DEPTH) {
      throw new UnreadableDocument(UnreadableReason.TOO_DEEP);
    }
    if ("page".equals(attributes.getValue("class"))) {
      out.page(++page);
    }
    switch (name) {
      case "title" -> inTitle = true;
      case "h1", "h2", "h3", "h4", "h5", "h6" -> out.startHeading(name.charAt(1) - '0');
      case "table" -> out.startTable();
      case "td", "th" -> out.startCell();
      default -> cross(name, 1);
    }
  }

  @Override
  public void endElement(String uri, String name, String qualified) {
    depth--;
    switch (name) {
      case "title" -> {
        inTitle = false;
        // Outside HTML, the title is an invisible file property, often left over from a template.
        out.title(html ? title.toString() : "");
      }
      case "h1", "h2", "h3", "h4", "h5", "h6" -> out.endHeading();
      case "table" -> out.endTable();
      case "tr" -> out.endRow();
      default -> cross(name, -1);
    }
  }

  @Override
  public void characters(char[] characters, int start, int length) {
    String text = new String(characters, start, length);
    if (inTitle) {
      title.append(text);
    } else {
      out.text(html && preformatted == 0 ? text.replace('\n', ' ') : text);
    }
  }

  @Override
  public void ignorableWhitespace(char[] characters, int start, int length) {
    characters(characters, start, length);
  }

  private void cross(String name, int step) {
    preformatted += name.equals("pre") ? step : 0;
    if (BLOCKS.contains(name)) {
      out.endParagraph();
    } else if (!INLINE.contains(name)) {
      out.text(LINES.contains(name) ? "\n" : " ");
    }
  }

  private static Set<String> names(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }
}
