package dev.staygone.search;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What an answer gives of a record's fields. */
record Citation(@Nullable String url, Map<String, String> fields) {
  /** A longer value is a text of its own, and thousands of them would not fit in an answer. */
  private static final int LONGEST_VALUE = 2000;

  private static final int LONGEST_URL = 8000;

  static Citation of(Map<String, String> all) {
    String url = null;
    Map<String, String> fields = new TreeMap<>();
    for (Map.Entry<String, String> field : all.entrySet()) {
      String value = field.getValue();
      if (value.isBlank()) {
        continue;
      }
      if (value.length() <= LONGEST_VALUE) {
        fields.put(field.getKey(), value);
      }
      if (field.getKey().equalsIgnoreCase("url") && value.length() <= LONGEST_URL) {
        url = value.strip();
      }
    }
    return new Citation(url, fields);
  }
}
