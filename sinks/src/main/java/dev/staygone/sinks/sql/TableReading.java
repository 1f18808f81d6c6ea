package dev.staygone.sinks.sql;

import dev.staygone.sinks.metadata.ContentFieldNames;
import dev.staygone.sinks.metadata.IdFieldNames;
import dev.staygone.sinks.sql.TableShape.Field;
import dev.staygone.spi.ForeignStoreType.IdField;
import dev.staygone.spi.internal.EnumNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The ways in which one table could be read as an index. */
record TableReading(TableShape shape, Optional<FrameworkLayout> layout, TableSample sample) {
  /**
   * Empty if the table does not look like an index.
   *
   * @param location the settings that say where the table is
   */
  List<IdField> idFields(Map<String, Object> location) {
    Optional<String> text = textColumn();
    Optional<String> metadata = metadataColumn();
    Map<String, Object> common = new LinkedHashMap<>(location);
    layout.ifPresent(known -> common.put("layout", EnumNames.of(known)));
    text.filter(name -> !layout.map(FrameworkLayout::textColumn).equals(Optional.of(name)))
        .ifPresent(name -> common.put("text_column", name));
    metadata
        .filter(name -> !layout.map(FrameworkLayout::metadataColumn).equals(Optional.of(name)))
        .ifPresent(name -> common.put("metadata_column", name));

    List<List<String>> fields =
        IdFieldNames.among(metadata.map(sample.jsonFields()::get).orElse(Set.of()));
    if (fields.isEmpty() && metadata.isPresent()) {
      fields = layout.map(FrameworkLayout::idFields).stream().toList();
    }
    List<List<String>> columns =
        IdFieldNames.among(
            sample.values().keySet().stream()
                .filter(name -> !text.equals(Optional.of(name)))
                .filter(
                    name ->
                        sample.empty() || !sample.values().getOrDefault(name, List.of()).isEmpty())
                .toList());
    boolean hasUsualName =
        Stream.concat(fields.stream(), columns.stream())
            .anyMatch(names -> IdFieldNames.isUsual(names.get(0)));
    if (layout.isEmpty()
        && text.isEmpty()
        && !(hasUsualName && shape.fields().stream().anyMatch(Field::isVector))) {
      return List.of();
    }

    Map<IdField, Integer> ranks = new LinkedHashMap<>();
    for (List<String> names : fields) {
      String name = String.join("/", names);
      ranks.put(
          idField(
              columns.contains(names) ? "metadata." + name : name,
              common,
              "id_field",
              names.size() == 1 ? name : names),
          IdFieldNames.rank(names.get(0)));
    }
    for (List<String> names : columns) {
      String name = String.join("/", names);
      // A serial number would match a source's numeric IDs by chance.
      if (!((hasUsualName || layout.isPresent()) && isSerialNumber(name))) {
        ranks.put(
            idField(name, common, "id_column", names.size() == 1 ? name : names),
            IdFieldNames.rank(names.get(0)));
      }
    }
    return ranks.entrySet().stream()
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  private Optional<String> textColumn() {
    Map<String, List<String>> texts = new LinkedHashMap<>(sample.values());
    texts.keySet().removeIf(name -> shape.field(name).filter(TableSample::isText).isEmpty());
    return layout
        .map(FrameworkLayout::textColumn)
        .filter(texts::containsKey)
        .or(() -> ContentFieldNames.text(texts));
  }

  private Optional<String> metadataColumn() {
    Set<String> json = sample.jsonFields().keySet();
    return layout
        .map(FrameworkLayout::metadataColumn)
        .filter(name -> shape.field(name).isPresent())
        .or(() -> json.stream().filter(TableSample::isNamedAsMetadata).findFirst())
        .or(() -> json.stream().findFirst());
  }

  private boolean isSerialNumber(String column) {
    return !IdFieldNames.isUsual(column)
        && shape
            .field(column)
            .filter(
                field ->
                    field.type().contains("int")
                        && (field.automatic() || shape.namesTheRow(field) || column.equals("id")))
            .isPresent();
  }

  private static IdField idField(
      String name, Map<String, Object> common, String key, Object value) {
    Map<String, Object> settings = new LinkedHashMap<>(common);
    settings.put(key, value);
    return new IdField(name, settings);
  }
}
