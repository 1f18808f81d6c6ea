package dev.staygone.content;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.tika.exception.TikaException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.Text;
import org.xml.sax.SAXException;

/** Reads OpenDocument's texts, sheets and slides, which share one markup. */
final class OpenDocumentText {
  /** Tracked deletions, a comment's author, descriptions of pictures and other unseen parts. */
  private static final Set<String> UNSEEN =
      Names.of(
          "tracked-changes deletion creator creator-initials date date-string note-citation forms"
              + " scripts binary-data desc content-validations hidden-text page-number page-count"
              + " ruby-text index-title-template table-of-content-source");

  /** Repeated cells fill a sheet to its edge, so more than this many are written once. */
  private static final int MOST_REPEATS = 1000;

  private final ParseJob job;
  private final BlockWriter out;
  private final Set<String> hiddenStyles = new HashSet<>();
  private final Deque<Element> notes = new ArrayDeque<>();
  private final Set<String> objects = new LinkedHashSet<>();
  private int slides;

  private OpenDocumentText(ParseJob job) {
    this.job = job;
    this.out = job.out();
    out.markPartial();
  }

  static void read(ZipParts parts, ParseJob job) throws IOException, SAXException, TikaException {
    String manifest = "META-INF/manifest.xml";
    if (parts.has(manifest) && !Xml.descendants(parts.xml(manifest), "encryption-data").isEmpty()) {
      throw new UnreadableDocument(UnreadableReason.ENCRYPTED);
    }
    new OpenDocumentText(job).read(parts, "content.xml");
  }

  static void readFlat(Element document, ParseJob job) {
    new OpenDocumentText(job).read(document, document);
  }

  private void read(ZipParts parts, String content)
      throws IOException, SAXException, TikaException {
    String styles = parts.resolve(content, "styles.xml");
    Element document = parts.xml(content);
    read(document, parts.has(styles) ? parts.xml(styles) : document);
    for (String address : objects) {
      String object = parts.resolve(content, address);
      String inner = object + "/content.xml";
      if (parts.has(inner)) {
        job.attach("", nested -> new OpenDocumentText(nested).readObject(parts, inner));
      } else if (parts.has(object)) {
        DrawingText.attachObject(parts, object, job);
      }
    }
  }

  /** A formula has no body. */
  private void readObject(ZipParts parts, String content)
      throws IOException, SAXException, TikaException {
    if (!Xml.is(parts.xml(content), "math")) {
      read(parts, content);
    }
  }

  private void read(Element document, Element styles) {
    Element body =
        Xml.child(document, "body")
            .orElseThrow(() -> new UnreadableDocument(UnreadableReason.UNSUPPORTED));
    findHiddenStyles(document, "automatic-styles");
    findHiddenStyles(styles, "styles");
    if (Xml.child(body, "text").isPresent()) {
      Xml.child(styles, "master-styles").ifPresent(this::readBlocks);
    }
    readBlocks(body);
    readNotes();
  }

  private void findHiddenStyles(Element part, String list) {
    for (Element style : Xml.child(part, list).map(Xml::children).orElse(List.of())) {
      if (Xml.children(style).stream().anyMatch(OpenDocumentText::hides)) {
        hiddenStyles.add(Xml.attribute(style, "name"));
      }
    }
  }

  private static boolean hides(Element element) {
    String display = Xml.attribute(element, "display");
    return display.equals("none")
        || display.equals("false")
        || Xml.attribute(element, "visibility").equals("hidden");
  }

  private boolean isUnseen(Element element) {
    String name = element.getLocalName();
    boolean field = String.valueOf(element.getNamespaceURI()).contains("xmlns:text:");
    if (name.equals("date") || name.equals("title")) {
      return !field;
    }
    String style = Xml.attribute(element, "style-name");
    return UNSEEN.contains(name)
        || (!style.isEmpty() && hiddenStyles.contains(style))
        || (!name.equals("annotation") && hides(element));
  }

  private void readBlocks(Element parent) {
    Xml.children(parent).forEach(this::readBlock);
  }

  private void readBlock(Element element) {
    slides += Xml.is(element, "page") ? 1 : 0;
    if (isUnseen(element)) {
      return;
    }
    switch (element.getLocalName()) {
      case "p" -> readParagraph(element, 0);
      case "h" ->
          readParagraph(
              element, Math.max(1, Xml.number(Xml.attribute(element, "outline-level"), 1)));
      case "page" -> readSlide(element);
      case "table" -> readTable(element);
      case "annotation" -> notes.add(element);
      case "object", "object-ole" -> objects.add(Xml.attribute(element, "href"));
      default -> readBlocks(element);
    }
  }

  private void readSlide(Element slide) {
    String title = "";
    for (Element frame : Xml.children(slide)) {
      if (title.isEmpty() && Xml.attribute(frame, "class").equals("title")) {
        title = lineOf(frame);
        slide.removeChild(frame);
      }
    }
    out.slide(slides, title);
    readBlocks(slide);
    readNotes();
  }

  private void readParagraph(Element paragraph, int headingLevel) {
    String text = inlineText(paragraph, new StringBuilder()).toString();
    boolean title = Xml.attribute(paragraph, "style-name").equals("Title");
    out.title(title ? text : "");
    out.heading(title ? 1 : headingLevel, text);
    readNotes();
  }

  /** Notes and frames are anchored within a sentence, so they wait until it has ended. */
  private StringBuilder inlineText(Element parent, StringBuilder text) {
    for (Node node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
      if (node instanceof Text characters) {
        text.append(characters.getData().replace('\n', ' '));
      } else if (node instanceof Element child && !isUnseen(child)) {
        if (!String.valueOf(child.getNamespaceURI()).contains("xmlns:text:")
            || Xml.is(child, "note")) {
          notes.add(child);
        } else if (Xml.is(child, "s") || Xml.is(child, "tab")) {
          text.append(' ');
        } else if (Xml.is(child, "line-break")) {
          text.append('\n');
        } else {
          inlineText(child, text);
        }
      }
    }
    return text;
  }

  private void readNotes() {
    List<Element> waiting = List.copyOf(notes);
    notes.clear();
    waiting.forEach(this::readBlocks);
  }

  /** All paragraphs of a cell or title in one line. */
  private String lineOf(Element holder) {
    StringBuilder text = new StringBuilder();
    for (Element child : Xml.children(holder)) {
      if (Xml.is(child, "annotation")) {
        notes.add(child);
      } else if (!isUnseen(child)) {
        if (Xml.is(child, "p") || Xml.is(child, "h")) {
          inlineText(child, text);
        } else {
          text.append(lineOf(child));
        }
        text.append(' ');
      }
    }
    return text.toString().strip();
  }

  private void readTable(Element table) {
    boolean sheet = Xml.is(table.getParentNode(), "spreadsheet");
    if (sheet) {
      out.section(Xml.attribute(table, "name"));
    }
    BitSet hiddenColumns = new BitSet();
    int column = 0;
    for (Element definition : sheet ? Xml.descendants(table, "table-column") : List.<Element>of()) {
      int end = Math.min(DocumentLimits.COLUMNS, column + repeats(definition, "columns"));
      hiddenColumns.set(column, end, isCollapsed(definition));
      column = end;
    }
    out.startTable();
    readRows(table, hiddenColumns);
    out.endTable();
    Xml.child(table, "shapes").ifPresent(notes::add);
    readNotes();
  }

  private void readRows(Element parent, BitSet hiddenColumns) {
    for (Element row : Xml.children(parent)) {
      if (!Xml.is(row, "table-row")) {
        readRows(row, hiddenColumns);
      } else if (!isCollapsed(row)) {
        SortedMap<Integer, String> columns = columns(row, hiddenColumns);
        int times = columns.isEmpty() ? 0 : repeats(row, "rows");
        for (int i = 0; i < (times > MOST_REPEATS ? 1 : times); i++) {
          out.row(columns);
        }
      }
    }
  }

  private SortedMap<Integer, String> columns(Element row, BitSet hiddenColumns) {
    SortedMap<Integer, String> columns = new TreeMap<>();
    int column = 0;
    for (Element cell : Xml.children(row)) {
      int end = Math.min(DocumentLimits.COLUMNS, column + repeats(cell, "columns"));
      String text = hiddenColumns.nextClearBit(column) < end ? cellText(cell) : "";
      for (int i = column;
          i < (end - column > MOST_REPEATS ? column + 1 : end) && !text.isEmpty();
          i++) {
        columns.put(i, hiddenColumns.get(i) ? "" : text);
      }
      column = end;
    }
    return columns;
  }

  /** A long whole number is shown with an exponent, but is usually an ID. */
  private String cellText(Element cell) {
    String shown = lineOf(cell);
    String value = Xml.attribute(cell, "value");
    if (!shown.isEmpty() && !(shown.contains("E+") && !value.isEmpty())) {
      return shown;
    }
    return value.matches("-?\\d*")
        ? value + Xml.attribute(cell, "date-value") + Xml.attribute(cell, "string-value")
        : CellValues.plain(Double.parseDouble(value));
  }

  /** What is folded into a group, or filtered out, is there for the reader to open. */
  private static boolean isCollapsed(Element rowOrColumn) {
    return Xml.attribute(rowOrColumn, "visibility").equals("collapse")
        && !rowOrColumn.getParentNode().getLocalName().endsWith("-group");
  }

  private static int repeats(Element element, String what) {
    int count = Xml.number(Xml.attribute(element, "number-" + what + "-repeated"), 1);
    return Math.max(1, Math.min(count, DocumentLimits.COLUMNS));
  }
}
