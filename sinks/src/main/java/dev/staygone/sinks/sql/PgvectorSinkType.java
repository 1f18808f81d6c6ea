package dev.staygone.sinks.sql;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import dev.staygone.spi.VectorSpace;
import java.util.List;

/** The {@code pgvector} sink: a PostgreSQL table whose rows also hold a vector. */
public final class PgvectorSinkType implements SinkType {
  private static final int MOST_DIMENSIONS = 16_000;

  @Override
  public String name() {
    return "pgvector";
  }

  @Override
  public List<Option<?>> options() {
    return SqlOptions.managed(SqlOptions.POSTGRES_URL);
  }

  @Override
  public Sink open(String sinkName, Settings settings, ConnectorContext context) {
    VectorSpace space = context.space();
    if (space == null) {
      throw Problem.badInput(
          "Sink '" + sinkName + "' stores vectors, and the config has no embeddings.",
          "Add embeddings: {type: local}. To audit an existing table, give the sink managed: false.");
    }
    if (space.dimensions() > MOST_DIMENSIONS) {
      throw Problem.badInput(
          "The embeddings have %d dimensions, and sink '%s' can store %d."
              .formatted(space.dimensions(), sinkName, MOST_DIMENSIONS),
          "Choose a model with smaller vectors.");
    }
    return new TableSink(
        SinkTables.of(sinkName, settings, PostgresServer.of(sinkName, settings), space),
        context.dataDir());
  }
}
