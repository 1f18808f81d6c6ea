package dev.staygone.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.staygone.fixtures.TestServers;
import dev.staygone.sinks.kafka.KafkaSinkType;
import dev.staygone.spi.SinkType;
import dev.staygone.spi.internal.EnumNames;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** A Kafka topic, loaded with an ID and the chunks for each record, and flushed once. */
final class KafkaTarget implements Target {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final String prefix = "bench-" + UUID.randomUUID() + "-";
  private final Map<String, Object> client =
      Map.of(
          "bootstrap.servers",
          TestServers.kafka(),
          "enable.metrics.push",
          false,
          "acks",
          "all",
          "batch.size",
          256 << 10);
  private final Admin admin = Admin.create(client);

  @Override
  public SinkType type() {
    return new KafkaSinkType();
  }

  @Override
  public Map<String, ?> settings(Place place) {
    return Map.of("bootstrap_servers", TestServers.kafka(), "topic", topic(place), "partitions", 1);
  }

  @Override
  public List<Load> load(List<Item> items) {
    String topic = topic(Place.PLAIN);
    long start = System.nanoTime();
    try (var producer =
        new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
      for (Item item : items) {
        ObjectNode value = JSON.createObjectNode().put("id", item.id());
        item.chunks().forEach(value.putArray("chunks")::add);
        Future<?> unused = producer.send(new ProducerRecord<>(topic, item.id(), value.toString()));
      }
    }
    long nanos = System.nanoTime() - start;
    TopicPartition only = new TopicPartition(topic, 0);
    var end = admin.listOffsets(Map.of(only, OffsetSpec.latest())).partitionResult(only);
    Target.requireCount(await(end).offset(), items.size());
    return List.of(new Load("a producer", nanos));
  }

  private static <T> T await(KafkaFuture<T> answer) {
    return answer.toCompletionStage().toCompletableFuture().join();
  }

  private String topic(Place place) {
    return prefix + EnumNames.of(place);
  }

  @Override
  public void close() {
    try (admin) {
      List<String> made =
          await(admin.listTopics().names()).stream()
              .filter(name -> name.startsWith(prefix))
              .toList();
      await(admin.deleteTopics(made).all());
    }
  }
}
