package dev.staygone.testkit.drives;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Google's {@code fields} parameter, as in {@code files(id,capabilities/canDownload)}. */
final class FieldMask {
  private FieldMask() {}

  static Object apply(String mask, Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(item -> apply(mask, item)).toList();
    }
    Map<String, Object> kept = new LinkedHashMap<>();
    for (String field : split(mask)) {
      String name = field.split("[(/]", 2)[0];
      String rest = field.substring(name.length());
      Object member = ((Map<?, ?>) value).get(name);
      if (member != null) {
        kept.put(
            name,
            rest.isEmpty()
                ? member
                : apply(rest.substring(1, rest.length() - (rest.startsWith("(") ? 1 : 0)), member));
      }
    }
    return kept;
  }

  private static List<String> split(String mask) {
    List<String> fields = new ArrayList<>();
    int depth = 0;
    int from = 0;
    for (int i = 0; i < mask.length(); i++) {
      char c = mask.charAt(i);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == ',' && depth == 0) {
        fields.add(mask.substring(from, i));
        from = i + 1;
      }
    }
    fields.add(mask.substring(from));
    return fields;
  }
}
