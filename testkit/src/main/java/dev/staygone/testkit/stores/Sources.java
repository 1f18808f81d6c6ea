package dev.staygone.testkit.stores;

import dev.staygone.spi.Host;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/** Opens sources as a config would. */
final class Sources {
  private Sources() {}

  static Source open(String type, Map<String, ?> settings) {
    Path nowhere = Path.of("unused");
    return ServiceLoader.load(SourceType.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(it -> it.name().equals(type))
        .findFirst()
        .orElseThrow()
        .open(Settings.of("sources.test", settings, nowhere), new Host(nowhere, Clock.systemUTC()));
  }

  /** The source's section of a config, in YAML's flow style. */
  static String yaml(String type, Map<String, ?> settings) {
    return settings.entrySet().stream()
        .map(it -> it.getKey() + ": " + flow(it.getValue()))
        .collect(Collectors.joining(", ", "{type: " + type + ", ", "}"));
  }

  private static String flow(Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Sources::flow).toList().toString();
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(it -> it.getKey() + ": " + flow(it.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return "'" + value.toString().replace("'", "''") + "'";
  }
}
