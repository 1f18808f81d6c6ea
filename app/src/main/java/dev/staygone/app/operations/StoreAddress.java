package dev.staygone.app.operations;

import dev.staygone.app.config.SinkSections;
import dev.staygone.app.connectors.ConnectorCalls;
import dev.staygone.app.connectors.InstalledTypes;
import dev.staygone.audit.detect.IndexSearch;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A store that a user named by its address, and the indexes that each installed type sees there.
 */
final class StoreAddress {
  private static final Pattern SQLITE_URL =
      Pattern.compile("(?:sqlite(?:\\+\\w+)?:///|jdbc:sqlite:)([^?]+).*");
  private static final Pattern URL = Pattern.compile("(?s)[A-Za-z][\\w+.-]+:(?://|[a-z]+:).*");

  private final IndexRequest request;
  private final ConnectorContext context;
  private final @Nullable Path path;

  StoreAddress(IndexRequest request, Path workingFolder, ConnectorContext context) {
    this.request = request;
    this.context = context;
    Matcher sqlite = SQLITE_URL.matcher(request.store());
    String local =
        sqlite.matches()
            ? sqlite.group(1)
            : URL.matcher(request.store()).matches() ? null : request.store();
    path = local == null ? null : workingFolder.resolve(local).normalize();
    if (path != null && !Files.exists(path)) {
      // A connection string of another form may hold a password, so it is not quoted.
      throw Problem.notFound(
          request.store().matches("[^=@]*")
              ? "There is no store at " + path + "."
              : "--store is neither a URL nor a path that exists.",
          forms());
    }
  }

  @Nullable Path path() {
    return path;
  }

  /** Those that the request allows, of which there is at least one. */
  List<IndexSearch.Index> indexes() {
    List<IndexSearch.Index> all = detect();
    String collection = request.collection();
    List<IndexSearch.Index> named =
        collection == null
            ? all
            : all.stream().filter(index -> index.name().equals(collection)).toList();
    if (named.isEmpty()) {
      throw Problem.notFound(
          "The store has no collection '" + collection + "'.",
          "It has: " + String.join(", ", all.stream().map(IndexSearch.Index::name).toList()));
    }
    if (request.idField() == null) {
      return named;
    }
    List<IndexSearch.Index> withField =
        named.stream()
            .map(this::withNamedField)
            .filter(index -> !index.detected().idFields().isEmpty())
            .toList();
    if (withField.isEmpty()) {
      throw Problem.notFound(
          "No field '" + request.idField() + "' that could hold an ID was found.",
          "Name one of these, or describe the sink in a config: "
              + named.stream()
                  .flatMap(index -> index.detected().idFields().stream())
                  .map(ForeignStoreType.IdField::name)
                  .distinct()
                  .collect(Collectors.joining(", ")));
    }
    return withField;
  }

  private IndexSearch.Index withNamedField(IndexSearch.Index index) {
    return new IndexSearch.Index(
        index.type(),
        new ForeignStoreType.Detected(
            index.name(),
            index.detected().description(),
            index.detected().idFields().stream()
                .filter(field -> field.name().equals(request.idField()))
                .toList()));
  }

  private List<IndexSearch.Index> detect() {
    InstalledTypes<ForeignStoreType> types = new InstalledTypes<>(ForeignStoreType.class);
    List<IndexSearch.Index> found = new ArrayList<>();
    Problem failure = null;
    for (String name : types.names()) {
      ForeignStoreType type = types.get(Settings.of("store", Map.of(), Path.of("")), name);
      ConnectorCalls calls = new ConnectorCalls("The type '" + name + "'");
      calls.hide(request.passwords());
      try {
        calls
            .detect(type, path == null ? request.store() : path.toString(), context)
            .forEach(one -> found.add(new IndexSearch.Index(name, one)));
      } catch (Problem problem) {
        failure = failure == null ? problem : failure;
      }
    }
    if (found.isEmpty()) {
      throw failure != null
          ? failure
          : Problem.badInput("No index was found at " + request.shownStore() + ".", forms());
    }
    return found;
  }

  /** The settings of a sink that reads an index in this way, but for its {@code managed}. */
  static Map<String, Object> entry(IndexSearch.Index index, ForeignStoreType.IdField field) {
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("type", index.type());
    entry.putAll(new TreeMap<>(field.settings()));
    return entry;
  }

  ForeignStore open(IndexSearch.Index index, ForeignStoreType.IdField field) {
    Map<String, Object> entry = entry(index, field);
    entry.put("managed", "false");
    return SinkSections.openForeign(
        index.name(), Settings.of("store", entry, context.dataDir()), context);
  }

  private static String forms() {
    return "Give --store a PostgreSQL URL, a Chroma folder or server, a LlamaIndex storage folder, a SQLite file or an OpenSearch URL.";
  }
}
