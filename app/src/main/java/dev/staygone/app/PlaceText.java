package dev.staygone.app;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says to a person where a chunk is in its record. */
public final class PlaceText {
  private PlaceText() {}

  /** As in "Leave > Sick leave, page 3". It is empty for a chunk with no heading and no page. */
  public static String of(List<String> headings, @Nullable Integer page) {
    String path = String.join(" > ", headings);
    return page == null ? path : path + (path.isEmpty() ? "" : ", ") + "page " + page;
  }
}
