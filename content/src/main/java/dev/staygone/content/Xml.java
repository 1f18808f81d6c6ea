package dev.staygone.content;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.tika.exception.TikaException;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.utils.XMLReaderUtils;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * Reads XML by local names, since each office format has several namespaces for the same elements.
 * Tika's readers never load an external entity or DTD.
 */
final class Xml {
  private Xml() {}

  static Element parse(InputStream in) throws IOException, SAXException, TikaException {
    try (in) {
      return XMLReaderUtils.buildDOM(in, new ParseContext()).getDocumentElement();
    }
  }

  static List<Element> children(Node parent) {
    List<Element> children = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element element) {
        children.add(element);
      }
    }
    return children;
  }

  /** Follows the first child of each name in turn. */
  static Optional<Element> child(Element parent, String... path) {
    Node found = parent;
    for (String name : path) {
      found = found.getFirstChild();
      while (found != null && !is(found, name)) {
        found = found.getNextSibling();
      }
      if (found == null) {
        return Optional.empty();
      }
    }
    return Optional.of((Element) found);
  }

  /** A copy, so the tree may be changed meanwhile. */
  static List<Element> descendants(Element root, String name) {
    NodeList nodes = root.getElementsByTagNameNS("*", name);
    return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i)).toList();
  }

  static boolean is(Node node, String name) {
    return name.equals(node.getLocalName());
  }

  /** Empty where there is none. */
  static String attribute(Element element, String name) {
    return attribute(element, name, false);
  }

  /** An attribute that names a relationship, such as {@code r:id} and not {@code id}. */
  static String reference(Element element, String name) {
    return attribute(element, name, true);
  }

  static int number(@Nullable String text, int otherwise) {
    return NumberUtils.toInt(text, otherwise);
  }

  static boolean isTrue(@Nullable String value) {
    return "1".equals(value) || "true".equals(value);
  }

  static boolean isFalse(String value) {
    return value.equals("0") || value.equals("false") || value.equals("off");
  }

  private static String attribute(Element element, String name, boolean reference) {
    NamedNodeMap all = element.getAttributes();
    for (int i = 0; i < all.getLength(); i++) {
      Node item = all.item(i);
      if (is(item, name)
          && String.valueOf(item.getNamespaceURI()).endsWith("/relationships") == reference) {
        return item.getNodeValue();
      }
    }
    return "";
  }
}
