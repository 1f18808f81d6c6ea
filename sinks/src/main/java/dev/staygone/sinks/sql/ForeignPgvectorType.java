package dev.staygone.sinks.sql;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.util.List;

/** The {@code pgvector} sink with {@code managed: false}. It reads a vector only to save a row. */
public final class ForeignPgvectorType implements ForeignStoreType {
  @Override
  public String name() {
    return "pgvector";
  }

  @Override
  public List<Option<?>> options() {
    return SqlOptions.foreign(SqlOptions.POSTGRES_URL);
  }

  @Override
  public ForeignStore open(String sinkName, Settings settings, ConnectorContext context) {
    return ForeignTable.of(sinkName, PostgresServer.of(sinkName, settings), settings, context);
  }

  @Override
  public List<Detected> detect(String address, ConnectorContext context) {
    return address.matches("(?s)(jdbc:)?postgres(ql)?(\\+\\w+)?://.*")
        ? TableDetection.run(address)
        : List.of();
  }
}
