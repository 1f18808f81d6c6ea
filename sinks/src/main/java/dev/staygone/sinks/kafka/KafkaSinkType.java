package dev.staygone.sinks.kafka;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.SinkType;
import java.time.Duration;
import java.util.List;

/** The {@code kafka} sink. */
public final class KafkaSinkType implements SinkType {
  static final Option<List<String>> BOOTSTRAP_SERVERS =
      Option.texts("bootstrap_servers", "Brokers, as `host:port`.").whenAbsent("required");
  static final Option<String> TOPIC =
      Option.text("topic", "It is created if it is missing.").required("documents");
  static final Option<Integer> PARTITIONS =
      Option.integer("partitions", 1, 10_000, "Used only to create the topic.")
          .whenAbsent("the brokers' default");
  static final Option<Integer> REPLICAS =
      Option.integer("replicas", 1, 100, "Used only to create the topic.")
          .whenAbsent("the brokers' default");
  static final Option<Duration> TIMEOUT =
      Option.duration("timeout", "How long a call waits before it counts as an outage.")
          .orElse("10s");
  static final Option<Settings> CLIENT =
      Option.map(
              "client",
              "`security.protocol`, `ssl.*`, `sasl.*`, `client.id` and `client.dns.lookup`, which are passed to Kafka.")
          .secret();

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(BOOTSTRAP_SERVERS, TOPIC, PARTITIONS, REPLICAS, TIMEOUT, CLIENT);
  }

  @Override
  public Sink open(String sinkName, Settings settings, ConnectorContext context) {
    return new KafkaSink(KafkaSettings.read(sinkName, settings), context.clock());
  }
}
