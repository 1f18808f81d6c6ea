package dev.staygone.sinks.sql;

import dev.staygone.spi.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of someone else's table belong to one source, and where their IDs are.
 *
 * @param id its parts, which a slash joins
 * @param noId what the writer stores for a row that has no ID, if that is not null
 * @param collection the name of a LangChain collection
 * @param textIsOptional whether only the layout names the text's column, which the table may then
 *     lack
 */
record ForeignRows(
    String table,
    List<Place> id,
    @Nullable String noId,
    Map<Place, String> filter,
    @Nullable String collection,
    @Nullable String metadataColumn,
    @Nullable String textColumn,
    boolean textIsOptional) {

  private static final String FIELD = "metadata.";

  /** A column, or a field of the JSON in it. */
  record Place(String column, @Nullable String field) {}

  static ForeignRows of(Settings settings) {
    Optional<FrameworkLayout> layout = settings.find(SqlOptions.LAYOUT);
    String table =
        name(settings, "table")
            .or(() -> layout.map(FrameworkLayout::table))
            .orElseThrow(() -> settings.missing("table", "chunks"));
    Optional<String> metadataColumn =
        name(settings, "metadata_column").or(() -> layout.map(FrameworkLayout::metadataColumn));
    Function<String, Place> field =
        name ->
            new Place(
                metadataColumn.orElseThrow(() -> settings.missing("metadata_column", "metadata")),
                name);
    return new ForeignRows(
        table,
        id(settings, layout, field),
        layout.equals(Optional.of(FrameworkLayout.LLAMAINDEX)) ? "None" : null,
        filter(settings.get(SqlOptions.FILTER), field),
        collection(settings, layout),
        metadataColumn.orElse(null),
        settings
            .text("text_column")
            .or(() -> layout.map(FrameworkLayout::textColumn))
            .filter(name -> !name.isEmpty())
            .orElse(null),
        !settings.has("text_column"));
  }

  private static List<Place> id(
      Settings settings, Optional<FrameworkLayout> layout, Function<String, Place> field) {
    List<String> columns = settings.texts("id_column");
    List<String> fields = settings.texts("id_field");
    if (!columns.isEmpty() && !fields.isEmpty()) {
      throw settings.wrong("id_field", "cannot stand beside id_column", "Keep one of the two.");
    }
    if (!columns.isEmpty()) {
      return columns.stream()
          .map(name -> new Place(SinkDatabase.checkName(settings, "id_column", name), null))
          .toList();
    }
    if (fields.isEmpty()) {
      fields =
          layout
              .map(FrameworkLayout::idFields)
              .orElseThrow(
                  () ->
                      settings.wrong(
                          "id_column",
                          "is missing",
                          "Say where the source's ID is: id_column, id_field or a layout."));
    }
    return fields.stream()
        .map(name -> field.apply(SinkDatabase.checkName(settings, "id_field", name)))
        .toList();
  }

  private static Map<Place, String> filter(Settings section, Function<String, Place> field) {
    Map<Place, String> filter = new LinkedHashMap<>();
    for (String key : section.keys()) {
      SinkDatabase.checkName(section, key, key);
      filter.put(
          key.startsWith(FIELD) ? field.apply(key.substring(FIELD.length())) : new Place(key, null),
          // Ignoring a condition that has no value would widen the filter to other sources' rows.
          section.text(key).orElseThrow(() -> section.missing(key, "wiki")));
    }
    return filter;
  }

  private static @Nullable String collection(Settings settings, Optional<FrameworkLayout> layout) {
    if (layout.equals(Optional.of(FrameworkLayout.LANGCHAIN))) {
      return settings.required("collection", "langchain");
    }
    if (settings.has("collection")) {
      throw settings.wrong("collection", "needs layout: langchain", "Add that, or use a filter.");
    }
    return null;
  }

  private static Optional<String> name(Settings settings, String key) {
    return settings.text(key).map(name -> SinkDatabase.checkName(settings, key, name));
  }
}
