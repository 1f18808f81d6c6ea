package dev.staygone.content;

import java.io.IOException;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.poi.hssf.record.NameRecord;
import org.apache.poi.hssf.usermodel.HSSFShape;
import org.apache.poi.hssf.usermodel.HSSFShapeContainer;
import org.apache.poi.hssf.usermodel.HSSFSheet;
import org.apache.poi.hssf.usermodel.HSSFTextbox;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.DirectoryNode;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.SheetVisibility;

/** Reads the sheets of an {@code .xls}. Tika does not say what is hidden. */
final class XlsText {
  private XlsText() {}

  static void read(DirectoryNode storage, BlockWriter out) throws IOException {
    // Closing the workbook would close the file that it may be embedded in.
    HSSFWorkbook workbook = new HSSFWorkbook(storage, false);
    CellValues values = new CellValues(workbook.getInternalWorkbook().isUsing1904DateWindowing());
    for (int i = 0; i < workbook.getNumberOfSheets(); i++) {
      if (workbook.getSheetVisibility(i) == SheetVisibility.VISIBLE) {
        boolean filtered =
            workbook
                    .getInternalWorkbook()
                    .getSpecificBuiltinRecord(NameRecord.BUILTIN_FILTER_DB, i + 1)
                != null;
        read(workbook.getSheetAt(i), filtered, values, out);
      }
    }
  }

  private static void read(HSSFSheet sheet, boolean filtered, CellValues values, BlockWriter out) {
    out.section(sheet.getSheetName());
    out.startTable();
    for (Row row : sheet) {
      if (!row.getZeroHeight() || filtered || row.getOutlineLevel() > 0) {
        SortedMap<Integer, String> columns = new TreeMap<>();
        for (Cell cell : row) {
          int column = cell.getColumnIndex();
          if (!sheet.isColumnHidden(column) || sheet.getColumnOutlineLevel(column) > 0) {
            columns.put(column, show(cell, values));
          }
        }
        out.row(columns);
      }
    }
    out.endTable();
    if (sheet.getDrawingPatriarch() != null) {
      readShapes(sheet.getDrawingPatriarch(), out);
    }
  }

  /** Text boxes, and the notes on cells. */
  private static void readShapes(HSSFShapeContainer shapes, BlockWriter out) {
    for (HSSFShape shape : shapes.getChildren()) {
      if (shape instanceof HSSFShapeContainer group) {
        readShapes(group, out);
      } else if (shape instanceof HSSFTextbox box && box.getString() != null) {
        out.paragraph(box.getString().getString());
      }
    }
  }

  private static String show(Cell cell, CellValues values) {
    CellType type = cell.getCellType();
    return switch (type == CellType.FORMULA ? cell.getCachedFormulaResultType() : type) {
      case STRING -> cell.getStringCellValue();
      case BOOLEAN -> cell.getBooleanCellValue() ? "TRUE" : "FALSE";
      case NUMERIC ->
          values.show(
              CellValues.plain(cell.getNumericCellValue()),
              cell.getCellStyle().getDataFormat(),
              cell.getCellStyle().getDataFormatString());
      default -> "";
    };
  }
}
