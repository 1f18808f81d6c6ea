package dev.staygone.content;

import java.util.Set;
import org.xml.sax.Attributes;
import org.xml.sax.helpers.DefaultHandler;

/** Turns the XHTML that a parser emits into text, with a blank line between blocks. */
final class TextCollector extends DefaultHandler {
  /** These can appear inside a word. Any other element separates words, such as two table cells. */
  private static final Set<String> INLINE =
      names(
          "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark nobr q s samp small span"
              + " strike strong sub sup time tt u var wbr");

  private static final Set<String> LINES = names("br dd dt li option tr");
  private static final Set<String> BLOCKS =
      names(
          "article aside blockquote div dl footer h1 h2 h3 h4 h5 h6 header hr main nav ol p pre"
              + " section table title ul");

  private enum Gap {
    NONE(""),
    SPACE(" "),
    LINE("\n"),
    PARAGRAPH("\n\n");

    final String text;

    Gap(String text) {
      this.text = text;
    }
  }

  private final boolean html;
  private final StringBuilder text = new StringBuilder();
  private Gap gap = Gap.NONE;
  private int depth;
  private int preformatted;
  private int hidden;

  TextCollector(DocumentFormat format) {
    html = format == DocumentFormat.HTML;
  }

  String all() {
    return text.toString();
  }

  @Override
  public void startElement(String uri, String name, String qualified, Attributes attributes) {
    if (++depth > DocumentLimits.DEPTH) {
      throw new UnreadableDocument(UnreadableReason.TOO_DEEP);
    }
    cross(name, 1);
  }

  @Override
  public void endElement(String uri, String name, String qualified) {
    depth--;
    cross(name, -1);
  }

  @Override
  public void characters(char[] characters, int start, int length) {
    if (hidden > 0) {
      return;
    }
    for (int i = start; i < start + length; i++) {
      char c = characters[i];
      if (c <= ' ') {
        widen(c == '\n' && (!html || preformatted > 0) ? Gap.LINE : Gap.SPACE);
      } else {
        text.append(gap.text).append(c);
        gap = Gap.NONE;
        if (text.length() > DocumentLimits.TEXT) {
          throw new UnreadableDocument(UnreadableReason.TOO_MUCH_TEXT);
        }
      }
    }
  }

  @Override
  public void ignorableWhitespace(char[] characters, int start, int length) {
    characters(characters, start, length);
  }

  private void cross(String name, int step) {
    preformatted += name.equals("pre") ? step : 0;
    // Outside HTML, the title is an invisible file property, often left over from a template.
    hidden += !html && name.equals("title") ? step : 0;
    if (!INLINE.contains(name)) {
      widen(BLOCKS.contains(name) ? Gap.PARAGRAPH : LINES.contains(name) ? Gap.LINE : Gap.SPACE);
    }
  }

  private void widen(Gap wanted) {
    gap = wanted.compareTo(gap) > 0 ? wanted : gap;
  }

  private static Set<String> names(String spaced) {
    return Set.of(spaced.split(" ", -1));
  }
}
