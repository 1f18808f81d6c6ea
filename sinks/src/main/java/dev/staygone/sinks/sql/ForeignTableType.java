package dev.staygone.sinks.sql;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Host;
import dev.staygone.spi.Settings;
import java.util.Set;

/** The {@code table} sink with {@code managed: false}. */
public final class ForeignTableType implements ForeignStoreType {
  @Override
  public String name() {
    return "table";
  }

  @Override
  public Set<String> keys() {
    return Selection.KEYS;
  }

  @Override
  public ForeignStore open(String sinkName, Settings settings, Host host) {
    return ForeignTable.of(sinkName, Database.of(sinkName, settings), settings, host);
  }
}
