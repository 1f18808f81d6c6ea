package dev.staygone.sources.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.sources.web.Json;
import dev.staygone.spi.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The source's own marks of a trashed record. Any one of them is enough. */
record GoneWhen(List<Mark> marks) {
  static final GoneWhen NEVER = new GoneWhen(List.of());

  private static final String ANY = "*";
  private static final Set<String> UNSET = Set.of("", "false", "0");

  record Mark(Field field, String value) {
    boolean isOn(JsonNode record) {
      JsonNode found = field.in(record);
      if (Json.isAbsent(found)) {
        return false;
      }
      if (found.isContainerNode()) {
        return value.equals(ANY) && !found.isEmpty();
      }
      return value.equals(ANY)
          ? !UNSET.contains(found.asText())
          : value.equalsIgnoreCase(found.asText());
    }
  }

  /** Reads a section's {@code gone_when}, which stands in place of the inherited one. */
  static GoneWhen of(Settings section, GoneWhen inherited) {
    return section.section("gone_when").map(GoneWhen::parse).orElse(inherited);
  }

  /** The marks in a fixed order. */
  List<String> spelling() {
    return marks.stream()
        .map(mark -> mark.field().spelling() + " " + mark.value().toLowerCase(Locale.ROOT))
        .sorted()
        .distinct()
        .toList();
  }

  boolean matches(JsonNode record) {
    return marks.stream().anyMatch(mark -> mark.isOn(record));
  }

  private static GoneWhen parse(Settings section) {
    List<Mark> marks = new ArrayList<>();
    for (String pointer : section.keys()) {
      Field field = Field.parse(section, pointer, pointer);
      if (field.pointer().matches()) {
        throw section.wrong(pointer, "must point at a field", "Write it as in /status: trashed");
      }
      if (section.texts(pointer).isEmpty()) {
        throw section.missing(pointer, "trashed");
      }
      section.texts(pointer).forEach(value -> marks.add(new Mark(field, value)));
    }
    return new GoneWhen(List.copyOf(marks));
  }
}
