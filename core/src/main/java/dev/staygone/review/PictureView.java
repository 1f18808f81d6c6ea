package dev.staygone.review;

import dev.staygone.spi.Content;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A picture as a person reads it. A long text is cut, and a document is described rather than
 * parsed.
 */
public record PictureView(
    String title, String text, Map<String, String> fields, @Nullable List<String> readers) {
  private static final int LONGEST_TEXT = 2000;

  static PictureView of(Picture picture, Readers readers) {
    return new PictureView(
        picture.title(), text(picture.content()), picture.fields(), readers.principals());
  }

  private static String text(Content content) {
    if (content instanceof Content.Text text) {
      String whole = text.text();
      return whole.codePointCount(0, whole.length()) <= LONGEST_TEXT
          ? whole
          : whole.substring(0, whole.offsetByCodePoints(0, LONGEST_TEXT)) + "…";
    }
    return content instanceof Content.Document document
        ? "(a document of " + document.bytes().length + " bytes)"
        : "(" + ((Content.Unusable) content).reason() + ")";
  }
}
