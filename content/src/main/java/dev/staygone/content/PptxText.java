package dev.staygone.content;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.tika.exception.TikaException;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;

/**
 * Reads the slides of a {@code .pptx}. Tika does not say which are hidden, or what their titles
 * are.
 */
final class PptxText {
  private PptxText() {}

  static void read(ZipParts parts, String main, Element presentation, ParseJob job)
      throws IOException, SAXException, TikaException {
    Map<String, ZipParts.Relation> relations = parts.relations(main);
    int number = 0;
    for (Element entry : Xml.child(presentation, "sldIdLst").map(Xml::children).orElse(List.of())) {
      String part = ZipParts.target(relations, Xml.reference(entry, "id"));
      Element slide = parts.xml(part);
      number++;
      if (!Xml.isFalse(slide.getAttribute("show"))) {
        readSlide(parts, part, slide, number, job.out());
        DrawingText.attachObjects(parts, part, slide, job);
      }
    }
  }

  private static void readSlide(
      ZipParts parts, String part, Element slide, int number, BlockWriter out)
      throws IOException, SAXException, TikaException {
    BlockWriter title = new BlockWriter();
    for (Element shape : Xml.descendants(slide, "sp")) {
      if (DrawingText.placeholder(shape).matches("title|ctrTitle")) {
        new DrawingText(parts, part, title).read(shape);
        shape.getParentNode().removeChild(shape);
        break;
      }
    }
    out.slide(number, title.blocks().stream().map(Block::text).collect(Collectors.joining(" ")));
    new DrawingText(parts, part, out).read(slide);
    for (String type : List.of("notesSlide", "comments")) {
      for (String notes : parts.related(part, type)) {
        new DrawingText(parts, notes, out).read(parts.xml(notes));
      }
    }
  }
}
