package dev.staygone.sinks.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads the messages that a topic had when this was opened. It joins no group. */
final class TopicReader implements AutoCloseable {
  private final KafkaClients clients;
  private final KafkaSettings settings;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<Integer, Long> ends = new HashMap<>();

  TopicReader(KafkaClients clients, KafkaSettings settings) {
    this.clients = clients;
    this.settings = settings;
    this.consumer = clients.consumer();
  }

  /** Offers a partition's messages from its start, in order, until the reader returns false. */
  void read(int number, Predicate<ConsumerRecord<byte[], byte[]>> wantsMore) {
    TopicPartition partition = new TopicPartition(settings.topic(), number);
    List<TopicPartition> one = List.of(partition);
    consumer.assign(one);
    consumer.seekToBeginning(one);
    readUpTo(
        partition,
        ends.computeIfAbsent(number, unused -> consumer.endOffsets(one).get(partition)),
        wantsMore);
  }

  /** Offers the message that is the last of each partition now. */
  void readLast(int partitions, Consumer<ConsumerRecord<byte[], byte[]>> messages) {
    List<TopicPartition> all =
        IntStream.range(0, partitions)
            .mapToObj(number -> new TopicPartition(settings.topic(), number))
            .toList();
    Map<TopicPartition, Long> starts = consumer.beginningOffsets(all);
    consumer
        .endOffsets(all)
        .forEach(
            (partition, end) -> {
              if (end > starts.getOrDefault(partition, 0L)) {
                consumer.assign(List.of(partition));
                consumer.seek(partition, end - 1);
                readUpTo(
                    partition,
                    end,
                    message -> {
                      messages.accept(message);
                      return false;
                    });
              }
            });
  }

  /** How many messages the partitions have ever had. */
  long length(int partitions) {
    return consumer
        .endOffsets(
            IntStream.range(0, partitions)
                .mapToObj(number -> new TopicPartition(settings.topic(), number))
                .toList())
        .values()
        .stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  private void readUpTo(
      TopicPartition partition, long end, Predicate<ConsumerRecord<byte[], byte[]>> wantsMore) {
    long lastProgress = System.nanoTime();
    for (long at = consumer.position(partition); at < end; ) {
      for (ConsumerRecord<byte[], byte[]> message : consumer.poll(Duration.ofMillis(100))) {
        if (message.offset() >= end || !wantsMore.test(message)) {
          return;
        }
      }
      long next = consumer.position(partition);
      if (next > at) {
        at = next;
        lastProgress = System.nanoTime();
      } else if (System.nanoTime() - lastProgress > settings.timeout().toNanos()) {
        // A poll returns nothing, and no error, while the broker is away.
        throw clients.silence();
      }
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
