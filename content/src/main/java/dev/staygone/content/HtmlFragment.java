package dev.staygone.content;

import java.util.List;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.xml.sax.helpers.AttributesImpl;

/** Reads the HTML of a field or of a part of Markdown, without the cost of starting Tika. */
record HtmlFragment(XhtmlBlocks out) implements NodeFilter {

  /** Outside a table these tags are dropped, which would join the words of two cells. */
  private static final Pattern PART_OF_TABLE =
      Pattern.compile("(?i)\\s*</?t(r|d|h|head|body)[\\s>]");

  static List<Block> blocks(String html) {
    BlockWriter writer = new BlockWriter();
    Jsoup.parse(PART_OF_TABLE.matcher(html).lookingAt() ? "<table>" + html : html)
        .filter(new HtmlFragment(XhtmlBlocks.ofPage(writer)));
    return writer.blocks();
  }

  @Override
  public FilterResult head(Node node, int depth) {
    if (node instanceof Element element) {
      if (XhtmlBlocks.UNSEEN.contains(element.normalName())) {
        return FilterResult.SKIP_ENTIRELY;
      }
      AttributesImpl attributes = new AttributesImpl();
      element
          .attributes()
          .forEach(
              one ->
                  attributes.addAttribute("", one.getKey(), one.getKey(), "CDATA", one.getValue()));
      out.startElement("", element.normalName(), element.normalName(), attributes);
    } else if (node instanceof TextNode text) {
      char[] characters = text.getWholeText().toCharArray();
      out.characters(characters, 0, characters.length);
    }
    return FilterResult.CONTINUE;
  }

  @Override
  public FilterResult tail(Node node, int depth) {
    if (node instanceof Element element) {
      out.endElement("", element.normalName(), element.normalName());
    }
    return FilterResult.CONTINUE;
  }
}
