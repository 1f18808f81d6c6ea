package dev.staygone.sinks.lucene;

import dev.staygone.sinks.local.LocalPath;
import dev.staygone.spi.Host;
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
  public Sink open(String sinkName, Settings settings, Host host) {
    Path path = settings.path("path").orElse(host.dataDir().resolve("sinks").resolve(sinkName));
    return new LuceneSink(
        new IndexFolder(sinkName, path),
        host.space(),
        new FolderLocation(new LocalPath(host.dataDir(), path), !settings.has("path")));
  }
}
