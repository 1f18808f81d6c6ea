package dev.staygone.sinks.lucene;

import dev.staygone.sinks.local.StorePath;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.nio.file.Path;
import java.util.List;

/** The {@code lucene} sink. */
public final class LuceneSinkType implements SinkType {
  private static final Option<Path> PATH =
      Option.path("path", "A new or empty folder.").whenAbsent("`sinks/NAME` in `data_dir`");

  @Override
  public String name() {
    return "lucene";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(PATH);
  }

  @Override
  public Sink open(String sinkName, Settings settings, ConnectorContext context) {
    Path path = settings.find(PATH).orElse(context.dataDir().resolve("sinks").resolve(sinkName));
    return new LuceneSink(
        new IndexFolder(sinkName, path),
        context.space(),
        new FolderLocation(new StorePath(context.dataDir(), path), !settings.has("path")));
  }
}
