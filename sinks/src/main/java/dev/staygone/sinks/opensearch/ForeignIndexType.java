package dev.staygone.sinks.opensearch;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@code opensearch} sink with {@code managed: false}. */
public final class ForeignIndexType implements ForeignStoreType {
  private static final Option<String> ID_FIELD =
      Option.text(
              "id_field",
              "`_id`, or the ID's path in `_source`, without `.keyword`. `a/b` joins two fields with a slash.")
          .whenAbsent("that of `layout`");
  private static final Option<String> TEXT_FIELD =
      Option.text(
              "text_field",
              "The path of each chunk's text. Without one, or with `\"\"`, only whole records are found and removed, with no undo.")
          .whenAbsent("that of `layout`");
  private static final Option<IndexLayout> LAYOUT =
      Option.choice("layout", IndexLayout.class, "The framework that filled the index.");
  private static final Option<Settings> FILTER =
      Option.map(
          "filter",
          "Fields, and the values that they must all equal. Other documents are never read or removed.");
  private static final Option<Boolean> REWRITE =
      Option.flag(
              "rewrite",
              "Whether to merge away deleted documents after an erased record's were removed.")
          .orElse("true");

  @Override
  public String name() {
    return "opensearch";
  }

  @Override
  public List<Option<?>> options() {
    return OpenSearchOptions.before(ID_FIELD, TEXT_FIELD, LAYOUT, FILTER, REWRITE);
  }

  @Override
  public ForeignStore open(String sinkName, Settings settings, ConnectorContext context) {
    OpenSearchApi api = new OpenSearchApi(sinkName, new OpenSearchEndpoint(settings));
    Optional<IndexLayout> layout = settings.find(LAYOUT);
    String idField =
        settings
            .find(ID_FIELD)
            .or(() -> layout.map(known -> known.idField))
            .orElseThrow(() -> settings.missing("id_field", "metadata.source"));
    Settings section = settings.get(FILTER);
    Map<DocumentField, String> filter = new LinkedHashMap<>();
    for (String name : section.keys()) {
      // Leaving out a condition that has no value would widen what --fix may remove.
      filter.put(
          field(section, name, name),
          section.text(name).orElseThrow(() -> section.missing(name, "wiki")));
    }
    List<DocumentField> parts =
        Stream.of(idField.split("/", -1)).map(name -> field(settings, "id_field", name)).toList();
    DocumentField text =
        settings
            .find(TEXT_FIELD)
            .or(() -> layout.map(known -> known.textField))
            .filter(name -> !name.isEmpty())
            .map(name -> field(settings, "text_field", name))
            .orElse(null);
    String noId = layout.equals(Optional.of(IndexLayout.LLAMAINDEX)) ? "None" : null;
    return new ForeignIndex(api, new IdFields(parts, noId), filter, text, settings.get(REWRITE));
  }

  @Override
  public List<Detected> detect(String address, ConnectorContext context) {
    return IndexDetection.run(address);
  }

  private static DocumentField field(Settings settings, String key, String name) {
    if (!DocumentField.isName(name)) {
      throw settings.wrong(
          key,
          "must name one field of the documents",
          "Give its path in _source, such as metadata.source, without .keyword, * or a comma.");
    }
    return new DocumentField(name);
  }
}
