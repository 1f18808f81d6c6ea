package dev.staygone.app.config;

import dev.staygone.app.connectors.ConnectorGuard;
import dev.staygone.app.connectors.InstalledTypes;
import dev.staygone.audit.ForeignSink;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ConnectorType;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The entries of {@code sinks}: ours, and those that we only audit. */
public record SinkSections(Map<String, Sink> managed, Map<String, ForeignSink> foreign) {
  private static final Option<Boolean> MANAGED =
      Option.flag("managed", "With `false` the store is someone else's, and is only audited.")
          .orElse("true");
  private static final Option<String> ID_PREFIX =
      Option.text(
          "id_prefix",
          "What the store has before each of the source's IDs, such as a folder's path.");
  private static final Option<List<String>> SOURCES =
      Option.texts("sources", "The sources whose erasures read this store back.").whenAbsent("all");

  static final List<Option<?>> EVERY_SINK = List.of(Sections.TYPE, MANAGED);
  static final List<Option<?>> UNMANAGED = List.of(ID_PREFIX, SOURCES);

  static SinkSections read(Settings section, ConnectorContext context, Secrets secrets) {
    SinkSections sinks = new SinkSections(new LinkedHashMap<>(), new LinkedHashMap<>());
    Sections.each(section, (name, entry) -> entry)
        .forEach(
            (name, entry) -> {
              if (entry.get(MANAGED)) {
                sinks.managed.put(name, managed(name, entry, context, secrets));
              } else {
                sinks.foreign.put(name, foreign(name, entry, context, secrets));
              }
            });
    return sinks;
  }

  private static Sink managed(
      String name, Settings entry, ConnectorContext context, Secrets secrets) {
    SinkType type = type(SinkType.class, entry, "lucene");
    ConnectorGuard guard = new ConnectorGuard("Sink '" + name + "'");
    Settings checked = Sections.checked(entry, type, EVERY_SINK, guard, secrets);
    return guard.sink(() -> type.open(name, checked, context));
  }

  private static ForeignSink foreign(
      String name, Settings entry, ConnectorContext context, Secrets secrets) {
    ForeignStoreType type = type(ForeignStoreType.class, entry, "table");
    ConnectorGuard guard = new ConnectorGuard("Sink '" + name + "'");
    Settings checked =
        Sections.checked(entry, type, Sections.union(EVERY_SINK, UNMANAGED), guard, secrets);
    return new ForeignSink(
        guard.foreignStore(() -> type.open(name, checked, context)),
        checked.find(ID_PREFIX).orElse(""),
        Set.copyOf(checked.get(SOURCES)));
  }

  private static <T extends ConnectorType> T type(Class<T> kind, Settings entry, String example) {
    InstalledTypes<T> types = new InstalledTypes<>(kind);
    return types.get(entry, Sections.type(entry, types.names(), example, types.loadAdvice()));
  }
}
