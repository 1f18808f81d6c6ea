package dev.staygone.content;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.tika.exception.TikaException;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;

/** Reads the shapes, tables, charts and diagrams of a slide or sheet. */
final class DrawingText {
  /** Placeholders that hold a slide's furniture. */
  private static final Set<String> FURNITURE = Names.of("sldNum dt sldImg");

  private final ZipParts parts;
  private final Map<String, ZipParts.Relation> relations;
  private final BlockWriter out;
  private final Set<String> followed = new HashSet<>();

  DrawingText(ZipParts parts, String part, BlockWriter out)
      throws IOException, SAXException, TikaException {
    this.parts = parts;
    this.relations = parts.relations(part);
    this.out = out;
  }

  /** Adds the files that a part shows as objects. The workbook behind a chart is not one. */
  static void attachObjects(ZipParts parts, String part, Element root, ParseJob job)
      throws IOException, SAXException, TikaException {
    Map<String, ZipParts.Relation> relations = new HashMap<>(parts.relations(part));
    for (String name : List.of("OLEObject", "objectEmbed", "oleObj")) {
      for (Element object : Xml.descendants(root, name)) {
        ZipParts.Relation embedded = relations.remove(Xml.reference(object, "id"));
        if (embedded != null) {
          attachObject(parts, embedded.part(), job);
        }
      }
    }
  }

  static void attachObject(ZipParts parts, String part, ParseJob job) {
    job.attach("", nested -> nested.readAttachment(part, parts.bytes(part)));
  }

  /** The kind of placeholder that a shape fills, or "". */
  static String placeholder(Element shape) {
    return Xml.child(shape, "nvSpPr", "nvPr", "ph").map(ph -> ph.getAttribute("type")).orElse("");
  }

  void read(Element element) throws IOException, SAXException, TikaException {
    switch (element.getLocalName()) {
      case "t" -> out.text(element.getTextContent());
      case "br" -> out.text("\n");
      case "text" -> out.paragraph(element.getTextContent());
      case "Fallback" -> {}
      case "sp", "grpSp", "graphicFrame" -> {
        if (!isHidden(element) && !FURNITURE.contains(placeholder(element))) {
          readChildren(element);
        }
      }
      case "p" -> {
        readChildren(element);
        out.endParagraph();
      }
      case "tbl" -> {
        out.startTable();
        readChildren(element);
        out.endTable();
      }
      case "tr" -> {
        readChildren(element);
        out.endRow();
      }
      case "tc" -> {
        out.startCell();
        readChildren(element);
      }
      case "strCache" ->
          out.paragraph(
              Xml.descendants(element, "v").stream()
                  .map(Element::getTextContent)
                  .collect(Collectors.joining(", ")));
      case "chart" -> follow(element, "id");
      case "relIds" -> follow(element, "dm");
      default -> readChildren(element);
    }
  }

  private void follow(Element link, String attribute)
      throws IOException, SAXException, TikaException {
    ZipParts.Relation relation = relations.get(Xml.reference(link, attribute));
    if (relation != null && followed.add(relation.part())) {
      read(parts.xml(relation.part()));
    }
    readChildren(link);
  }

  private void readChildren(Element parent) throws IOException, SAXException, TikaException {
    for (Element child : Xml.children(parent)) {
      read(child);
    }
  }

  private static boolean isHidden(Element shape) {
    return Xml.children(shape).stream()
        .flatMap(properties -> Xml.child(properties, "cNvPr").stream())
        .anyMatch(properties -> Xml.isTrue(properties.getAttribute("hidden")));
  }
}
