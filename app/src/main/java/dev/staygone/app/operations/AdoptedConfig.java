package dev.staygone.app.operations;

import dev.staygone.app.json.Json;
import dev.staygone.audit.StoredIdFormat;
import dev.staygone.audit.detect.IndexSearch;
import dev.staygone.spi.internal.EnumNames;
import dev.staygone.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the config under which Staygone only removes rows from someone else's store. */
final class AdoptedConfig {
  private static final String HEADER =
      """
      # Relative paths start at this file. Every key is described in docs/configuration.md.
      deletion_window: 24h

      """;
  private static final String FOOTER =
      """

      # A halt or a missed window pages whoever is named here.
      # alerts:
      #   oncall: {type: webhook, url: "https://example.com/hook", secret: "${HOOK_SECRET}"}
      """;

  private final Path file;
  private final Path base;
  private final String sourceName;
  private final String sinkName;
  private final Map<String, Object> sink;
  private final @Nullable Map<String, Object> source;
  private final Set<String> secretKeys = new TreeSet<>();

  /** The source's entry is null if the config has it already. */
  AdoptedConfig(
      Path file,
      String sourceName,
      @Nullable Map<String, Object> source,
      String sinkName,
      IndexSearch.Found found,
      IndexRequest request) {
    this.file = file;
    this.base = Objects.requireNonNull(file.toAbsolutePath().getParent());
    this.sourceName = sourceName;
    this.sinkName = sinkName;
    this.source = source;
    this.sink = StoreAddress.entry(found.index(), found.field());
    sink.forEach(
        (key, value) -> {
          if (Set.of("password", "token").contains(key)
              || (!request.passwords().isEmpty() && value.equals(request.store()))
              || (key.equals("url")
                  && request.passwords().stream().anyMatch(value.toString()::contains))) {
            secretKeys.add(key);
          }
        });
    StoredIdFormat ids = found.match().format().ignoring(request.idsIgnored());
    sink.put("managed", "deletions");
    sink.put("sources", List.of(sourceName));
    if (!ids.prefixes().equals(List.of(""))) {
      sink.put("id_prefix", ids.prefixes().size() == 1 ? ids.prefixes().get(0) : ids.prefixes());
    }
    if (!ids.respellings().isEmpty()) {
      sink.put("id_respell", ids.respellings().stream().map(EnumNames::of).toList());
    }
    if (!ids.skipped().isEmpty()) {
      sink.put("id_skip", ids.skipped());
    }
    if (!ids.ignored().isEmpty()) {
      sink.put("id_ignore", ids.ignored());
    }
  }

  /** The entries for a config that exists. Each secret is left to an environment variable. */
  String entries() {
    return entries(key -> "${STORE_" + key.toUpperCase(Locale.ROOT) + "}");
  }

  /** Writes the config, and each secret to a file that only its owner may read. */
  String write() {
    Function<String, String> secretFile = key -> ".staygone/" + sinkName + "." + key;
    String entries = entries(key -> "${file:" + secretFile.apply(key) + "}");
    try {
      Files.createDirectories(base);
      secretKeys.forEach(
          key ->
              LocalFiles.writePrivately(
                  base.resolve(secretFile.apply(key)), String.valueOf(sink.get(key))));
      Files.writeString(file, HEADER + entries + FOOTER, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw LocalFiles.failure(file, e);
    }
    return entries;
  }

  private String entries(UnaryOperator<String> reference) {
    StringBuilder yaml = new StringBuilder();
    if (source != null) {
      yaml.append("sources:\n  ").append(sourceName).append(":\n");
      source.forEach((key, value) -> line(yaml, key, text(key, value)));
      yaml.append('\n');
    }
    yaml.append("sinks:\n  ").append(sinkName).append(":\n");
    sink.forEach(
        (key, value) ->
            line(
                yaml,
                key,
                secretKeys.contains(key) ? Json.text(reference.apply(key)) : text(key, value)));
    return yaml.toString();
  }

  private static void line(StringBuilder yaml, String key, String value) {
    yaml.append("    ").append(key).append(": ").append(value).append('\n');
  }

  private String text(String key, Object value) {
    if (key.equals("path") && Path.of(value.toString()).startsWith(base)) {
      return text("", "./" + base.relativize(Path.of(value.toString())));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(item -> text("", item)).collect(Collectors.joining(", ", "[", "]"));
    }
    if (value instanceof String word && word.matches("(?!(?i:null)$)[A-Za-z_]\\w*")) {
      return word;
    }
    // JSON is also YAML, but for the control characters that it leaves unescaped.
    return Pattern.compile("[\\x7f-\\x9f\\ufffe\\uffff]")
        .matcher(Json.text(value).replace("${", "$${"))
        .replaceAll(control -> "\\\\u%04x".formatted((int) control.group().charAt(0)));
  }
}
