package dev.staygone.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Scanner;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.apache.poi.ss.util.CellReference;
import org.apache.tika.exception.TikaException;
import org.w3c.dom.Element;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Reads the sheets of an {@code .xlsx}. Tika rounds long numbers, and does not say what is hidden.
 */
final class XlsxText {
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final ZipParts parts;
  private final BlockWriter out;
  private final CellValues values;
  private final List<String> strings = new ArrayList<>();
  private final List<Integer> formatOfStyle = new ArrayList<>();
  private final Map<Integer, String> formats = new HashMap<>();

  private XlsxText(ZipParts parts, BlockWriter out, CellValues values) {
    this.parts = parts;
    this.out = out;
    this.values = values;
  }

  static void read(ZipParts parts, String main, Element workbook, ParseJob job)
      throws IOException, SAXException, TikaException {
    boolean from1904 =
        Xml.child(workbook, "workbookPr")
            .filter(properties -> Xml.isTrue(properties.getAttribute("date1904")))
            .isPresent();
    XlsxText text = new XlsxText(parts, job.out(), new CellValues(from1904));
    for (String part : parts.related(main, "sharedStrings")) {
      parts.stream(part, text.new Cells(false));
    }
    for (String part : parts.related(main, "styles")) {
      text.readStyles(parts.xml(part));
    }
    Map<String, ZipParts.Relation> relations = parts.relations(main);
    for (Element sheet : Xml.descendants(workbook, "sheet")) {
      if (!sheet.getAttribute("state").matches("hidden|veryHidden")) {
        job.out().section(sheet.getAttribute("name"));
        text.readSheet(ZipParts.target(relations, Xml.reference(sheet, "id")), job);
      }
    }
  }

  private void readStyles(Element styles) {
    for (Element format : Xml.child(styles, "numFmts").map(Xml::children).orElse(List.of())) {
      formats.put(
          Xml.number(format.getAttribute("numFmtId"), 0), format.getAttribute("formatCode"));
    }
    for (Element style : Xml.child(styles, "cellXfs").map(Xml::children).orElse(List.of())) {
      formatOfStyle.add(Xml.number(style.getAttribute("numFmtId"), 0));
    }
  }

  private void readSheet(String sheet, ParseJob job)
      throws IOException, SAXException, TikaException {
    out.startTable();
    parts.stream(sheet, new Cells(isFiltered(sheet)));
    out.endTable();
    for (ZipParts.Relation relation : parts.relations(sheet).values()) {
      String part = relation.part();
      switch (relation.type()) {
        case "drawing", "comments" -> new DrawingText(parts, part, out).read(parts.xml(part));
        case "package", "oleObject" -> DrawingText.attachObject(parts, part, job);
        default -> {}
      }
    }
  }

  /** A filter hides rows only for the moment. It is written after them, or in a table's part. */
  private boolean isFiltered(String sheet) throws IOException, SAXException, TikaException {
    List<String> holders = new ArrayList<>(parts.related(sheet, "table"));
    holders.add(sheet);
    for (String part : holders) {
      try (Scanner markup = new Scanner(parts.open(part), ISO_8859_1).useDelimiter("<")) {
        if (markup.tokens().anyMatch(tag -> tag.contains("filterColumn "))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Reads a sheet's cells, or the strings that all sheets share. */
  private final class Cells extends DefaultHandler {
    private final boolean filtered;
    private final BitSet hiddenColumns = new BitSet();
    private final SortedMap<Integer, String> row = new TreeMap<>();
    private final StringBuilder value = new StringBuilder();
    private boolean hiddenRow;
    private boolean inValue;
    private boolean inPronunciation;
    private int column;
    private int style;
    private String type = "";

    Cells(boolean filtered) {
      this.filtered = filtered;
    }

    @Override
    public void startElement(String uri, String name, String qualified, Attributes attributes) {
      switch (name) {
        case "col" -> {
          if (isHidden(attributes)) {
            int last = Math.min(Xml.number(attributes.getValue("max"), 1), DocumentLimits.COLUMNS);
            hiddenColumns.set(Xml.number(attributes.getValue("min"), 1) - 1, last);
          }
        }
        case "row" -> {
          hiddenRow = !filtered && isHidden(attributes);
          column = -1;
        }
        case "c" -> {
          String address = attributes.getValue("r");
          column =
              address == null
                  ? column + 1
                  : CellReference.convertColStringToIndex(
                      StringUtils.stripEnd(address, "0123456789"));
          style = Xml.number(attributes.getValue("s"), 0);
          type = Objects.toString(attributes.getValue("t"), "n");
        }
        case "v", "t" -> inValue = !inPronunciation;
        case "rPh" -> inPronunciation = true;
        default -> {}
      }
    }

    @Override
    public void characters(char[] characters, int start, int length) {
      if (inValue) {
        value.append(characters, start, length);
      }
    }

    @Override
    public void endElement(String uri, String name, String qualified) {
      switch (name) {
        case "v", "t" -> inValue = false;
        case "rPh" -> inPronunciation = false;
        case "si" -> strings.add(takeValue());
        case "c" -> {
          String stored = takeValue();
          if (column < 0 || column >= DocumentLimits.COLUMNS) {
            throw new UnreadableDocument(UnreadableReason.CORRUPT);
          }
          if (!stored.isBlank() && !hiddenRow && !hiddenColumns.get(column)) {
            row.put(column, show(stored.strip()));
          }
        }
        case "row" -> {
          out.row(row);
          row.clear();
        }
        default -> {}
      }
    }

    /** What is folded into a group is there for the reader to open. */
    private static boolean isHidden(Attributes attributes) {
      return Xml.isTrue(attributes.getValue("hidden"))
          && Xml.number(attributes.getValue("outlineLevel"), 0) == 0;
    }

    private String takeValue() {
      String text = value.toString();
      value.setLength(0);
      return ESCAPE
          .matcher(text)
          .replaceAll(
              code ->
                  Matcher.quoteReplacement(
                      Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    private String show(String stored) {
      int id = style < formatOfStyle.size() ? formatOfStyle.get(style) : 0;
      return switch (type) {
        case "s" -> strings.get(Integer.parseInt(stored));
        case "b" -> Xml.isTrue(stored) ? "TRUE" : "FALSE";
        case "n" ->
            NumberUtils.isCreatable(stored) || NumberUtils.isParsable(stored)
                ? values.show(
                    stored, id, formats.getOrDefault(id, BuiltinFormats.getBuiltinFormat(id)))
                : stored;
        default -> stored;
      };
    }
  }
}
