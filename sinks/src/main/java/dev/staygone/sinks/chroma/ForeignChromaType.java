package dev.staygone.sinks.chroma;

import dev.staygone.sinks.metadata.RowSelector;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The {@code chroma} sink, for a collection that another pipeline writes. */
public final class ForeignChromaType implements ForeignStoreType {
  static final Option<URI> URL =
      Option.httpUrl(
          "url",
          "The server. Without it, the folder in `path` is read, and nothing can be removed.");
  static final Option<Path> PATH =
      Option.path(
          "path", "Chroma's folder. Beside `url`, it is read only to look for deleted text.");
  static final Option<String> ID_FIELD =
      Option.text(
              "id_field",
              "The metadata key that holds the record's ID, or `#id` for the row's own ID. `a/b` joins two keys with a slash.")
          .orElse("source");

  @Override
  public String name() {
    return "chroma";
  }

  @Override
  public List<Option<?>> options() {
    return ChromaOptions.after(URL, PATH, ID_FIELD, RowSelector.FILTER);
  }

  @Override
  public ForeignStore open(String sinkName, Settings settings, ConnectorContext context) {
    CollectionName name = CollectionName.of(settings);
    RowSelector selector = RowSelector.of(settings, ID_FIELD);
    Optional<Path> path = settings.find(PATH).map(Path::toAbsolutePath);
    Optional<URI> url = settings.find(URL);
    if (url.isPresent()) {
      return new ForeignCollection(
          new ChromaApi(url.get(), settings), name, selector, new ServerFolder(path));
    }
    ChromaFolder folder =
        new ChromaFolder(path.orElseThrow(() -> settings.missing("url", "http://localhost:8000")));
    ForeignStore store = new ForeignFolder(folder, name, selector, context.dataDir());
    if (settings.keys().contains("managed")
        && settings.text("managed").filter("deletions"::equalsIgnoreCase).isPresent()) {
      store.checkWritable();
    }
    return store;
  }

  @Override
  public List<Detected> detect(String address, ConnectorContext context) {
    return address.matches("(?is)https?://.*")
        ? ChromaDetection.onServer(address)
        : ChromaDetection.inFolder(address);
  }
}
