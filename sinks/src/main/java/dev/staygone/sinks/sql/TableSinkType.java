package dev.staygone.sinks.sql;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.util.List;

/** The {@code table} sink. */
public final class TableSinkType implements SinkType {
  @Override
  public String name() {
    return "table";
  }

  @Override
  public List<Option<?>> options() {
    return SqlOptions.managed(SqlOptions.ANY_URL);
  }

  @Override
  public Sink open(String sinkName, Settings settings, ConnectorContext context) {
    return new TableSink(
        SinkTables.of(sinkName, settings, SinkDatabase.of(sinkName, settings), null),
        context.dataDir());
  }
}
