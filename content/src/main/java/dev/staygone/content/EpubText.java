package dev.staygone.content;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.tika.exception.TikaException;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;

/** Reads a book's chapters in their reading order. */
final class EpubText {
  static final String CONTAINER = "META-INF/container.xml";
  private static final String ENCRYPTION = "META-INF/encryption.xml";

  private EpubText() {}

  static void read(ZipParts parts, BlockWriter out)
      throws IOException, SAXException, TikaException {
    String index =
        Xml.child(parts.xml(CONTAINER), "rootfiles", "rootfile")
            .orElseThrow(() -> new UnreadableDocument(UnreadableReason.CORRUPT))
            .getAttribute("full-path");
    Element book = parts.xml(index);
    Xml.descendants(book, "title").forEach(title -> out.title(title.getTextContent()));
    Map<String, ZipParts.Relation> items = new HashMap<>();
    for (Element item : Xml.descendants(book, "item")) {
      items.put(
          item.getAttribute("id"),
          new ZipParts.Relation("item", parts.resolve(index, item.getAttribute("href"))));
    }
    Set<String> encrypted = encrypted(parts);
    Set<String> done = new HashSet<>();
    for (Element entry : Xml.descendants(book, "itemref")) {
      String chapter = ZipParts.target(items, entry.getAttribute("idref"));
      if (encrypted.contains(chapter)) {
        throw new UnreadableDocument(UnreadableReason.ENCRYPTED);
      }
      byte[] bytes = parts.bytes(chapter);
      if (done.add(chapter) && DocumentFormat.of("chapter.html", bytes) == DocumentFormat.HTML) {
        HtmlText.read(bytes, out);
        out.endParagraph();
      }
    }
  }

  /** Often only the fonts are. */
  private static Set<String> encrypted(ZipParts parts)
      throws IOException, SAXException, TikaException {
    return !parts.has(ENCRYPTION)
        ? Set.of()
        : Xml.descendants(parts.xml(ENCRYPTION), "CipherReference").stream()
            .map(cipher -> parts.resolve("", cipher.getAttribute("URI")))
            .collect(Collectors.toSet());
  }
}
