package dev.staygone.sinks.sql;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.util.List;

/** The {@code table} sink with {@code managed: false}. */
public final class ForeignTableType implements ForeignStoreType {
  @Override
  public String name() {
    return "table";
  }

  @Override
  public List<Option<?>> options() {
    return SqlOptions.foreign(SqlOptions.ANY_URL);
  }

  @Override
  public ForeignStore open(String sinkName, Settings settings, ConnectorContext context) {
    return ForeignTable.of(sinkName, SinkDatabase.of(sinkName, settings), settings, context);
  }
}
