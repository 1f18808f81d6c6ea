package dev.staygone.sinks.opensearch;

import dev.staygone.spi.Host;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.util.Set;

/** The {@code opensearch} sink. */
public final class OpenSearchSinkType implements SinkType {
  @Override
  public String name() {
    return "opensearch";
  }

  @Override
  public Set<String> keys() {
    return Endpoint.KEYS;
  }

  @Override
  public Sink open(String sinkName, Settings settings, Host host) {
    return new OpenSearchSink(new Api(sinkName, new Endpoint(settings)), host.space());
  }
}
