package dev.staygone.sinks.kafka;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The sink's settings.
 *
 * @param client what every Kafka client is given; it may hold secrets
 */
record KafkaSettings(
    String sinkName,
    String topic,
    Optional<Integer> partitions,
    Optional<Short> replicas,
    Duration timeout,
    Map<String, String> client) {
  // The client settings that a user may set. Others could turn off acknowledgements, or send
  // metrics elsewhere.
  private static final Pattern PASSED_THROUGH =
      Pattern.compile("security\\.protocol|(ssl|sasl)\\..+|client\\.(id|dns\\.lookup)");

  static KafkaSettings read(String sinkName, Settings settings) {
    String servers = String.join(",", settings.get(KafkaSinkType.BOOTSTRAP_SERVERS));
    if (!Stream.of(servers.split(",", -1))
        .allMatch(one -> one.strip().matches("[^\\s@/]+:\\d{1,5}"))) {
      throw settings.wrong(
          "bootstrap_servers",
          "must list brokers as host:port",
          "Write it as in bootstrap_servers: [\"kafka-1:9092\", \"kafka-2:9092\"]");
    }
    String topic = settings.get(KafkaSinkType.TOPIC);
    if (!topic.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,248}")) {
      throw settings.wrong(
          "topic",
          "is not a topic's name",
          "Use letters, digits and . _ -, and begin with a letter or digit.");
    }
    Duration timeout = settings.get(KafkaSinkType.TIMEOUT);
    if (timeout.toMillis() < 100 || timeout.toMinutes() > 60) {
      throw settings.wrong("timeout", "must be from 100ms to 1h", "Write it as in timeout: 10s");
    }
    Map<String, String> client = passedThrough(settings.get(KafkaSinkType.CLIENT));
    client.put("bootstrap.servers", servers);
    return new KafkaSettings(
        sinkName,
        topic,
        settings.find(KafkaSinkType.PARTITIONS),
        settings.find(KafkaSinkType.REPLICAS).map(Integer::shortValue),
        timeout,
        client);
  }

  private static Map<String, String> passedThrough(Settings section) {
    Map<String, String> client = new HashMap<>();
    for (String key : section.keys()) {
      if (!PASSED_THROUGH.matcher(key).matches()) {
        throw section.wrong(
            key,
            "is not a setting that is passed to Kafka",
            "Use only security.protocol, ssl.*, sasl.*, client.id and client.dns.lookup.");
      }
      client.put(key, section.text(key).orElseThrow(() -> section.missing(key, "value")));
    }
    return client;
  }

  /** The brokers in any order are the same cluster. */
  String address() {
    return Stream.of(requireNonNull(client.get("bootstrap.servers")).split(",", -1))
        .map(String::strip)
        .sorted()
        .collect(Collectors.joining(",", "", ", topic " + topic));
  }

  Problem failed(String what, String nextStep) {
    return Problem.failed("Sink '%s' %s.".formatted(sinkName, what), nextStep);
  }

  Problem unfit(String why, String nextStep) {
    return Problem.badInput(
        "The topic '%s' of sink '%s' %s.".formatted(topic, sinkName, why), nextStep);
  }

  @Override
  public String toString() {
    return sinkName;
  }
}
