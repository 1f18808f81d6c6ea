package dev.staygone.review;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.spi.internal.EnumNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One field of a held change, beside its value in the ledger or, if a guard holds it, in the table.
 */
public record FieldComparison(String name, String incoming, String ledger) {
  public boolean differs() {
    return !incoming.equals(ledger);
  }

  /** Empty unless the item is a hold. The names of a record's custom fields begin with a dot. */
  public static List<FieldComparison> of(ReviewDetail detail) {
    if (detail.incoming() == null) {
      return List.of();
    }
    Map<String, String> incoming = facts(detail.incoming());
    Map<String, String> ledger =
        detail.ledger() == null
            ? Map.of("state", detail.guarded() ? "no row" : "no record")
            : facts(detail.ledger());
    return Stream.concat(incoming.keySet().stream(), ledger.keySet().stream())
        .distinct()
        // A table knows neither of these about its rows.
        .filter(name -> !detail.guarded() || !Set.of("writer", "readers").contains(name))
        .map(
            name ->
                new FieldComparison(
                    name, incoming.getOrDefault(name, ""), ledger.getOrDefault(name, "")))
        .filter(row -> !row.incoming().isEmpty() || !row.ledger().isEmpty())
        .toList();
  }

  private static Map<String, String> facts(ReviewDetail.Side side) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("state", EnumNames.of(side.state()));
    facts.put("generation", Objects.toString(side.generation(), "none"));
    facts.put("writer", requireNonNullElse(side.writer(), ""));
    ContentView content = side.picture();
    if (content != null) {
      facts.put("title", content.title());
      facts.put("text", content.text());
      facts.put("readers", content.readers() == null ? "everyone" : content.readers().toString());
      content.fields().forEach((name, value) -> facts.put("." + name, value));
    }
    return facts;
  }
}
