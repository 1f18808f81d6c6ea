package dev.staygone.sinks.opensearch;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.util.List;

/** The {@code opensearch} sink. */
public final class OpenSearchSinkType implements SinkType {
  @Override
  public String name() {
    return "opensearch";
  }

  @Override
  public List<Option<?>> options() {
    return OpenSearchOptions.before();
  }

  @Override
  public Sink open(String sinkName, Settings settings, ConnectorContext context) {
    return new OpenSearchSink(
        new OpenSearchApi(sinkName, new OpenSearchEndpoint(settings)), context.space());
  }
}
