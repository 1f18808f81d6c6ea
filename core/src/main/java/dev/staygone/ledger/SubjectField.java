package dev.staygone.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.spi.RecordContent;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The field that names a record's data subjects: one value, or a JSON list. */
public record SubjectField(String name) {
  private static final Pattern LIST_ITEM = Pattern.compile("\"([^\"]*)\"|([^\\[\\],\"]+)");

  /**
   * Lower-cases an email address, since people type those in any case. Any other value may be an
   * opaque ID, and stays exact.
   */
  public static String canonical(String subject) {
    String bare = subject.strip();
    return bare.contains("@") ? bare.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT) : bare;
  }

  public boolean isIn(RecordContent content) {
    return values(content).findAny().isPresent();
  }

  /** The subjects that this content names, in their canonical spelling. */
  public List<String> subjectsOf(RecordContent content) {
    return values(content)
        .flatMap(
            value ->
                value.startsWith("[")
                    ? Stream.concat(Stream.of(value), items(value))
                    : Stream.of(value))
        .map(SubjectField::canonical)
        .filter(subject -> !subject.isEmpty())
        .distinct()
        .toList();
  }

  private Stream<String> values(RecordContent content) {
    return content.fields().entrySet().stream()
        .filter(field -> field.getKey().strip().equalsIgnoreCase(name.strip()))
        .map(field -> field.getValue().strip());
  }

  private static Stream<String> items(String list) {
    return LIST_ITEM
        .matcher(list)
        .results()
        .map(item -> requireNonNullElse(item.group(1), item.group()));
  }
}
