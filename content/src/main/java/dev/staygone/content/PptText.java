package dev.staygone.content;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.poi.hslf.usermodel.HSLFGroupShape;
import org.apache.poi.hslf.usermodel.HSLFObjectData;
import org.apache.poi.hslf.usermodel.HSLFObjectShape;
import org.apache.poi.hslf.usermodel.HSLFShape;
import org.apache.poi.hslf.usermodel.HSLFSlide;
import org.apache.poi.hslf.usermodel.HSLFSlideShow;
import org.apache.poi.hslf.usermodel.HSLFTable;
import org.apache.poi.hslf.usermodel.HSLFTableCell;
import org.apache.poi.hslf.usermodel.HSLFTextShape;
import org.apache.poi.poifs.filesystem.DirectoryNode;
import org.apache.tika.exception.TikaException;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/** Reads the slides of a {@code .ppt}. */
final class PptText {
  private PptText() {}

  static void read(DirectoryNode storage, ParseJob job) throws IOException {
    // Closing the show would close the file that it may be embedded in.
    HSLFSlideShow show = new HSLFSlideShow(storage);
    BlockWriter out = job.out();
    out.markPartial();
    int number = 0;
    for (HSLFSlide slide : show.getSlides()) {
      number++;
      if (!slide.isHidden()) {
        out.slide(number, lines(slide.getTitle()));
        List<HSLFObjectData> objects = new ArrayList<>();
        read(slide.getShapes(), out, objects);
        if (slide.getNotes() != null) {
          read(slide.getNotes().getShapes(), out, objects);
        }
        slide.getComments().forEach(comment -> out.paragraph(lines(comment.getText())));
        objects.forEach(object -> job.attach("", nested -> readObject(object, nested)));
      }
    }
  }

  private static void read(List<HSLFShape> shapes, BlockWriter out, List<HSLFObjectData> objects) {
    for (HSLFShape shape : shapes) {
      if (shape instanceof HSLFTable table) {
        read(table, out);
      } else if (shape instanceof HSLFGroupShape group) {
        read(group.getShapes(), out, objects);
      } else if (shape instanceof HSLFObjectShape object && object.getObjectData() != null) {
        objects.add(object.getObjectData());
      } else if (shape instanceof HSLFTextShape text && isBody(text)) {
        out.paragraph(lines(text.getText()));
      }
    }
  }

  private static void read(HSLFTable table, BlockWriter out) {
    out.startTable();
    for (int row = 0; row < table.getNumberOfRows(); row++) {
      for (int column = 0; column < table.getNumberOfColumns(); column++) {
        HSLFTableCell cell = table.getCell(row, column);
        out.startCell();
        out.text(cell == null ? "" : lines(cell.getText()));
      }
      out.endRow();
    }
    out.endTable();
  }

  private static void readObject(HSLFObjectData object, ParseJob job)
      throws IOException, SAXException, TikaException {
    try (InputStream in = object.getInputStream()) {
      job.readAttachment("", job.unpacked().read(in));
    }
  }

  /** The title is written already, and "*" stands for a slide's number or date. */
  private static boolean isBody(HSLFTextShape shape) {
    String text = lines(shape.getText());
    return !text.equals("*")
        && !(shape.getSheet() instanceof HSLFSlide slide && text.equals(lines(slide.getTitle())));
  }

  private static String lines(@Nullable String text) {
    return text == null ? "" : text.replace('\r', '\n').replace('\u000b', '\n');
  }
}
