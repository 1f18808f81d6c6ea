package dev.staygone.sinks.kafka;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.util.Set;

/** The {@code kafka} sink. */
public final class KafkaSinkType implements SinkType {
  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Set<String> keys() {
    return Set.of("bootstrap_servers", "topic", "partitions", "replicas", "timeout", "client");
  }

  @Override
  public Sink open(String sinkName, Settings settings, ConnectorContext context) {
    return new KafkaSink(KafkaSettings.read(sinkName, settings), context.clock());
  }
}
