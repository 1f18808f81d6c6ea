package dev.staygone.app.config;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.ForeignSink;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The entries of {@code sinks}: ours, and those that we only audit. */
public record SinkSections(Map<String, Sink> managed, Map<String, ForeignSink> foreign) {
  static SinkSections read(Settings section, ConnectorContext context) {
    SinkSections sinks = new SinkSections(new LinkedHashMap<>(), new LinkedHashMap<>());
    Sections.each(section, (name, entry) -> entry)
        .forEach(
            (name, entry) -> {
              if (entry.flag("managed").orElse(true)) {
                sinks.managed.put(name, managed(name, entry, context));
              } else {
                sinks.foreign.put(name, foreign(name, entry, context));
              }
            });
    return sinks;
  }

  private static Sink managed(String name, Settings entry, ConnectorContext context) {
    Map<String, SinkType> types = Sections.installed(SinkType.class, SinkType::name);
    SinkType type = requireNonNull(types.get(Sections.type(entry, types.keySet(), "lucene")));
    return type.open(
        name, entry.allowOnly(Sections.union(type.keys(), List.of("type", "managed"))), context);
  }

  private static ForeignSink foreign(String name, Settings entry, ConnectorContext context) {
    Map<String, ForeignStoreType> types =
        Sections.installed(ForeignStoreType.class, ForeignStoreType::name);
    ForeignStoreType type =
        requireNonNull(types.get(Sections.type(entry, types.keySet(), "table")));
    entry.allowOnly(
        Sections.union(type.keys(), List.of("type", "managed", "id_prefix", "sources")));
    return new ForeignSink(
        type.open(name, entry, context),
        entry.text("id_prefix").orElse(""),
        Set.copyOf(entry.texts("sources")));
  }
}
