package dev.staygone.content;

import java.util.SortedMap;
import java.util.TreeMap;
import org.w3c.dom.Element;

/** Reads Excel 2003's XML, which many programs export under the name {@code .xls}. */
final class XmlSpreadsheetText {
  private XmlSpreadsheetText() {}

  static void read(Element workbook, BlockWriter out) {
    for (Element sheet : Xml.descendants(workbook, "Worksheet")) {
      if (Xml.child(sheet, "WorksheetOptions", "Visible")
          .filter(state -> state.getTextContent().contains("Hidden"))
          .isEmpty()) {
        out.section(Xml.attribute(sheet, "Name"));
        out.startTable();
        Xml.descendants(sheet, "Row").forEach(row -> out.row(columns(row)));
        out.endTable();
      }
    }
  }

  private static SortedMap<Integer, String> columns(Element row) {
    SortedMap<Integer, String> columns = new TreeMap<>();
    int next = 1;
    for (Element cell : Xml.children(row)) {
      int number = Xml.number(Xml.attribute(cell, "Index"), next);
      if (number < 1 || number > DocumentLimits.COLUMNS) {
        throw new UnreadableDocument(UnreadableReason.CORRUPT);
      }
      columns.put(number - 1, Xml.child(cell, "Data").map(Element::getTextContent).orElse(""));
      next = number + 1 + Xml.number(Xml.attribute(cell, "MergeAcross"), 0);
    }
    return columns;
  }
}
