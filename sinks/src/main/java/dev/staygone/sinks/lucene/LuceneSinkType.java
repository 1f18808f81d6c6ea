package dev.staygone.sinks.lucene;

import dev.staygone.sinks.local.StorePath;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.nio.file.Path;
import java.util.Set;

/** The {@code lucene} sink. */
public final class LuceneSinkType implements SinkType {
  @Override
  public String name() {
    return "lucene";
  }

  @Override
  public Set<String> keys() {
    return Set.of("path");
  }

  @Override
  public Sink open(String sinkName, Settings settings, ConnectorContext context) {
    Path path = settings.path("path").orElse(context.dataDir().resolve("sinks").resolve(sinkName));
    return new LuceneSink(
        new IndexFolder(sinkName, path),
        context.space(),
        new FolderLocation(new StorePath(context.dataDir(), path), !settings.has("path")));
  }
}
