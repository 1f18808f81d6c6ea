package dev.staygone.content;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSInteger;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.cos.COSString;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotation;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationMarkup;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationWidget;
import org.jspecify.annotations.Nullable;

/** Reads what was entered into a page's form fields, and its comments. */
final class PdfAnnotations {
  private static final int PASSWORD_FLAG = 1 << 13;

  /** How far up a field may inherit its value. */
  private static final int MOST_PARENTS = 20;

  private PdfAnnotations() {}

  static void read(PDPage page, BlockWriter out) throws IOException {
    // Each button of a group has the group's value.
    Set<String> lines = new LinkedHashSet<>();
    for (PDAnnotation annotation : page.getAnnotations()) {
      if (annotation.isHidden() || annotation.isNoView()) {
        continue;
      }
      if (annotation instanceof PDAnnotationWidget) {
        lines.add(field(annotation.getCOSObject()));
      } else if (annotation instanceof PDAnnotationMarkup) {
        lines.add(Objects.toString(annotation.getContents(), ""));
      }
    }
    lines.forEach(out::paragraph);
  }

  private static String field(COSDictionary widget) {
    String value = text(inherited(widget, COSName.V));
    if (value.isBlank()
        || (inherited(widget, COSName.FF) instanceof COSInteger flags
            && (flags.intValue() & PASSWORD_FLAG) != 0)) {
      return "";
    }
    String label = text(inherited(widget, COSName.TU));
    label = label.isBlank() ? text(inherited(widget, COSName.T)) : label;
    return label.isBlank() ? value : label + ": " + value;
  }

  private static @Nullable COSBase inherited(COSDictionary widget, COSName key) {
    COSDictionary field = widget;
    for (int i = 0; field != null && i < MOST_PARENTS; i++) {
      if (field.containsKey(key)) {
        return field.getDictionaryObject(key);
      }
      field = field.getCOSDictionary(COSName.PARENT);
    }
    return null;
  }

  private static String text(@Nullable COSBase value) {
    if (value instanceof COSString string) {
      return string.getString();
    } else if (value instanceof COSStream stream) {
      return stream.toTextString();
    } else if (value instanceof COSName state) {
      return state.equals(COSName.Off) ? "" : state.getName();
    } else if (value instanceof COSArray choices) {
      return choices.toList().stream().map(PdfAnnotations::text).collect(Collectors.joining(", "));
    }
    return "";
  }
}
