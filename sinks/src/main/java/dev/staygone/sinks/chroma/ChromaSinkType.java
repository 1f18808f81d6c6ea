package dev.staygone.sinks.chroma;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import dev.staygone.spi.VectorSpace;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** The {@code chroma} sink. */
public final class ChromaSinkType implements SinkType {
  private static final Option<URI> URL =
      Option.httpUrl(
              "url", "The server. Redirects are not followed, so the token goes nowhere else.")
          .required("http://localhost:8000");
  private static final Option<Path> PATH =
      Option.path(
          "path", "The server's folder, which is only read. Without it, no erasure completes.");

  @Override
  public String name() {
    return "chroma";
  }

  @Override
  public List<Option<?>> options() {
    return ChromaOptions.after(URL, PATH);
  }

  @Override
  public Sink open(String sinkName, Settings settings, ConnectorContext context) {
    VectorSpace space = context.space();
    if (space == null) {
      throw Problem.badInput(
          "Sink '" + sinkName + "' stores vectors, and the config has no embeddings.",
          "Add embeddings: {type: local}. To audit an existing collection, give the sink managed: false.");
    }
    return new ChromaSink(
        new ChromaApi(settings.get(URL), settings),
        CollectionName.of(settings),
        space,
        new ServerFolder(settings.find(PATH).map(Path::toAbsolutePath)));
  }
}
