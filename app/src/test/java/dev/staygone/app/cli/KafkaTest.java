package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import dev.staygone.fixtures.TestServers;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands, with a topic on a real broker that is then read directly. */
class KafkaTest {
  private static final String SOURCE = "sources: {docs: {type: folder, path: docs}}";

  @RegisterExtension final Home home = new Home();

  private final String topic = "test-" + UUID.randomUUID();

  @Test
  void sinkAddedLaterIsBackfilledAndKeptInStep() throws Exception {
    Admin admin = home.own(Admin.create(client()));
    home.write("docs/a.md", "apple");
    home.write("docs/b.md", "banana");
    home.configure(SOURCE, "sinks: {}");
    home.json(0, "sync");

    home.configure(
        SOURCE,
        "sinks: {stream: {type: kafka, bootstrap_servers: \"%s\", topic: %s, partitions: 1}}"
            .formatted(TestServers.kafka(), topic));
    home.json(0, "sync");
    home.own(() -> admin.deleteTopics(List.of(topic)).all().get());
    assertThat(messages()).containsExactlyInAnyOrder("a.md: apple", "b.md: banana");

    Files.delete(home.folder.resolve("docs/b.md"));
    home.json(0, "sync");
    assertThat(messages()).hasSize(3).endsWith("b.md: tombstone");
    assertThat(home.json(0, "audit", "docs").get("ghosts").asInt()).isZero();

    admin.deleteTopics(List.of(topic)).all().get();
    Home.eventually(() -> !admin.listTopics().names().get().contains(topic));
    home.json(0, "sync");
    assertThat(messages()).contains("a.md: apple").doesNotContain("b.md: banana");
  }

  /** Each message, under the ID that {@code show} gives for its key. */
  private List<String> messages() {
    List<String> messages = new ArrayList<>();
    TopicPartition partition = new TopicPartition(topic, 0);
    try (var consumer =
        new KafkaConsumer<>(client(), new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(partition));
      consumer.seekToBeginning(List.of(partition));
      long end = consumer.endOffsets(List.of(partition)).get(partition);
      while (consumer.position(partition) < end) {
        for (ConsumerRecord<String, String> message : consumer.poll(Duration.ofMillis(100))) {
          String id = home.json(0, "show", "docs", message.key()).get("id").asText();
          String value = message.value();
          messages.add(
              id
                  + ": "
                  + (value == null ? "tombstone" : Home.parse(value).at("/chunks/0").asText()));
        }
      }
    }
    return messages;
  }

  private static Map<String, Object> client() {
    return Map.of(
        "bootstrap.servers",
        TestServers.kafka(),
        "enable.metrics.push",
        false,
        "fetch.max.wait.ms",
        10);
  }
}
