package dev.staygone.sinks.sql;

import dev.staygone.spi.Host;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.util.Set;

/** The {@code table} sink. */
public final class TableSinkType implements SinkType {
  @Override
  public String name() {
    return "table";
  }

  @Override
  public Set<String> keys() {
    return Set.of("url", "schema", "table");
  }

  @Override
  public Sink open(String sinkName, Settings settings, Host host) {
    return new TableSink(
        Mirror.of(sinkName, settings, Database.of(sinkName, settings), null), host.dataDir());
  }
}
