package dev.staygone.sinks.kafka;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.jspecify.annotations.Nullable;

/** A compacted topic. Kafka has no conditional write, so it keeps no fence. */
final class KafkaSink implements Sink {
  private static final int MESSAGES_TO_JUDGE_BY = 100;

  private final KafkaSettings settings;
  private final KafkaClients clients;
  private final Clock clock;
  private @Nullable Admin admin;
  private @Nullable KafkaProducer<byte[], byte[]> producer;
  private @Nullable Claim claim;
  private @Nullable TopicReader tail;

  /** The highest batch number in the topic, while the topic has this many messages. */
  private long batch;

  private long length = -1;

  KafkaSink(KafkaSettings settings, Clock clock) {
    this.clock = clock;
    this.settings = settings;
    this.clients = new KafkaClients(settings);
  }

  private record Claim(Topic topic, TopicHeaders stamp) {}

  @Override
  public synchronized String claim(String ledgerId) {
    return clients.guarded(
        () -> {
          Optional<Topic> found = Topic.find(admin(), settings.topic());
          Topic topic = found.isPresent() ? found.get() : Topic.create(admin(), settings);
          requireCompacted(topic);
          if (claim == null
              || !claim.topic().equals(topic)
              || !claim.stamp().ledgerId().equals(ledgerId)) {
            dropProducer();
            dropTail();
            batch = 0;
            claim = new Claim(topic, stamp(topic, ledgerId));
          }
          return topic.id();
        });
  }

  @Override
  public synchronized Set<Hash> apply(List<Change> changes) {
    try {
      return clients.guarded(() -> sendInTime(changes));
    } catch (Problem outage) {
      // Messages still buffered in the producer must not be sent later, after a newer change.
      dropProducer();
      throw outage;
    }
  }

  @Override
  public Optional<Inventory> inventory() {
    FullInventory values =
        (source, records, chunks) -> clients.guarded(() -> scan(source, records, chunks));
    return Optional.of(values);
  }

  @Override
  public Optional<Location> location() {
    return Optional.of(new TopicLocation(settings.address()));
  }

  /** A replicated copy of a topic has another topic ID, so the same ID means the same topic. */
  private record TopicLocation(String address) implements Location {
    @Override
    public boolean movedFrom(String former) {
      return true;
    }
  }

  @Override
  public Optional<BatchMarks> batchMarks() {
    return Optional.of(new HeaderMarks());
  }

  /** Each message has its batch's number and its fence in headers. */
  private final class HeaderMarks implements BatchMarks {
    @Override
    public long latest() {
      return lastBatch();
    }

    @Override
    public Set<Hash> apply(List<Change> changes, long number) {
      return applyBatch(changes, number);
    }

    @Override
    public void fences(ObjLongConsumer<Hash> fences) {
      clients.guarded(
          () -> {
            int partitions = stillClaimed().topic().partitions();
            try (TopicReader reader = new TopicReader(clients, settings)) {
              for (int partition = 0; partition < partitions; partition++) {
                reader.read(
                    partition,
                    message -> {
                      Messages.key(message.key())
                          .ifPresent(
                              key ->
                                  fences.accept(
                                      key, Messages.number(message.headers(), Messages.FENCE)));
                      return true;
                    });
              }
            }
            return true;
          });
    }
  }

  /** Reads messages only where someone else has written since this sink last did. */
  private synchronized long lastBatch() {
    int partitions = requireNonNull(claim, "The sink was not claimed.").topic().partitions();
    try {
      return clients.guarded(
          () -> {
            TopicReader reader = tail == null ? new TopicReader(clients, settings) : tail;
            tail = reader;
            long now = reader.length(partitions);
            if (now != length) {
              batch = 0;
              reader.readLast(
                  partitions,
                  message ->
                      batch = Math.max(batch, Messages.number(message.headers(), Messages.BATCH)));
              length = now;
            }
            return batch;
          });
    } catch (Problem outage) {
      dropTail();
      throw outage;
    }
  }

  private synchronized Set<Hash> applyBatch(List<Change> changes, long number) {
    long before = length;
    length = -1;
    batch = number;
    Set<Hash> failed = apply(changes);
    length = before < 0 ? before : before + changes.size();
    return failed;
  }

  private void dropTail() {
    length = -1;
    if (tail != null) {
      tail.close();
      tail = null;
    }
  }

  @Override
  public synchronized void close() {
    dropTail();
    dropProducer();
    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
  }

  @Override
  public Optional<ErasableCopy> erasableCopy() {
    return Optional.of(new Erasure());
  }

  /**
   * An old value stays readable until the broker compacts it, so an erasure can only wait for that.
   */
  private final class Erasure implements ErasableCopy {
    /**
     * A segment is compacted once it is closed, and on an idle topic only a new message closes it.
     */
    @Override
    public void erase(Set<Hash> keys) {
      apply(keys.stream().<Change>map(key -> new Remove(key, Long.MAX_VALUE)).toList());
    }

    @Override
    public ReadBack verify(Set<Hash> keys) {
      long readable = clients.guarded(() -> countValues(keys));
      return readable == 0
          ? ReadBack.clean(
              Check.QUERY,
              "The topic was read from its start, and has no value under the records' keys.",
              "The brokers' files, which no client can read: a broker keeps a compacted segment for file.delete.delay.ms, and each replica compacts by itself. Tiered storage, mirrors of the topic, and whatever consumers have kept.")
          : ReadBack.pending(
              "Old values can still be read from the topic. They go when Kafka compacts it, which its max.compaction.lag.ms bounds.");
    }
  }

  private long countValues(Set<Hash> keys) throws ExecutionException, InterruptedException {
    int partitions = stillClaimed().topic().partitions();
    AtomicLong values = new AtomicLong();
    try (TopicReader reader = new TopicReader(clients, settings)) {
      for (int partition = 0; partition < partitions; partition++) {
        reader.read(
            partition,
            message -> {
              if (message.value() != null
                  && Messages.key(message.key()).filter(keys::contains).isPresent()) {
                values.incrementAndGet();
              }
              return true;
            });
      }
    }
    return values.get();
  }

  @Override
  public Optional<Ownership> ownership() {
    return Optional.of(this::owner);
  }

  private synchronized Optional<String> owner() {
    Optional<Topic> found = clients.guarded(() -> Topic.find(admin(), settings.topic()));
    found.ifPresent(this::requireCompacted);
    return found
        .flatMap(topic -> clients.guarded(() -> firstHeaders(topic)))
        .map(TopicHeaders::ledgerId);
  }

  private void requireCompacted(Topic topic) {
    if (!topic.compacted()) {
      throw settings.unfit(
          "does not have cleanup.policy=compact, so it would keep deleted records or lose live ones",
          "Set that policy alone, or name a new topic.");
    }
  }

  /**
   * A broker refuses a message from too far in its future, and our clock must not stop deletions.
   */
  private Set<Hash> sendInTime(List<Change> changes)
      throws ExecutionException, InterruptedException {
    try {
      return send(changes, clock.millis());
    } catch (ExecutionException e) {
      // Kafka reports the second exception for each message when a batch has several that it
      // refuses.
      if (!(e.getCause() instanceof InvalidTimestampException
          || e.getCause() instanceof InvalidRecordException)) {
        throw e;
      }
    }
    dropProducer();
    AtomicLong accepted = new AtomicLong();
    try (TopicReader reader = new TopicReader(clients, settings)) {
      reader.readLast(
          stillClaimed().topic().partitions(),
          message -> accepted.accumulateAndGet(message.timestamp(), Math::max));
    }
    return send(changes, accepted.get());
  }

  private Set<Hash> send(List<Change> changes, long time)
      throws ExecutionException, InterruptedException {
    // A broker may create a missing topic for a producer, and without compaction.
    Claim current = stillClaimed();
    int messageBytes = current.topic().messageBytes();
    if (producer == null) {
      producer = clients.producer(messageBytes);
    }
    Messages messages = new Messages(settings.topic(), current.stamp(), messageBytes);
    AtomicReference<Exception> failure = new AtomicReference<>();
    // Each further send could wait out the time-out again.
    for (int i = 0; i < changes.size() && failure.get() == null; i++) {
      Future<?> unused =
          producer.send(
              messages.of(changes.get(i), batch, time),
              (sent, error) -> failure.compareAndSet(null, error));
    }
    producer.flush();
    if (failure.get() != null) {
      throw new ExecutionException(failure.get());
    }
    return Set.of();
  }

  private Topic scan(String source, Consumer<Stored> records, Consumer<Chunk> chunks)
      throws ExecutionException, InterruptedException {
    Topic topic = stillClaimed().topic();
    try (TopicReader reader = new TopicReader(clients, settings)) {
      for (int partition = 0; partition < topic.partitions(); partition++) {
        LatestMessages.values(
            reader, partition, (key, value) -> Messages.read(key, value, source, records, chunks));
      }
    }
    return topic;
  }

  private synchronized Claim stillClaimed() throws ExecutionException, InterruptedException {
    Claim made = requireNonNull(claim, "The sink was not claimed.");
    if (Topic.find(admin(), settings.topic()).filter(made.topic()::equals).isEmpty()) {
      throw settings.failed("found its topic removed or changed", "Run: staygone sync");
    }
    return made;
  }

  /**
   * Reads the ownership headers of the topic's first messages. Any ledger may claim an empty topic.
   */
  private Optional<TopicHeaders> firstHeaders(Topic topic) {
    List<Optional<TopicHeaders>> first = new ArrayList<>();
    try (TopicReader reader = new TopicReader(clients, settings)) {
      for (int partition = 0; partition < topic.partitions() && first.isEmpty(); partition++) {
        reader.read(
            partition,
            message -> {
              Optional<TopicHeaders> stamp = TopicHeaders.in(message.headers());
              first.add(stamp);
              return stamp.isEmpty() && first.size() < MESSAGES_TO_JUDGE_BY;
            });
      }
    }
    if (first.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        first
            .get(first.size() - 1)
            .orElseThrow(
                () ->
                    settings.unfit(
                        "holds messages that Staygone did not write", "Name a new topic.")));
  }

  private TopicHeaders stamp(Topic topic, String ledgerId) {
    TopicHeaders headers =
        firstHeaders(topic).orElse(new TopicHeaders(ledgerId, topic.partitions()));
    if (!headers.ledgerId().equals(ledgerId)) {
      throw settings.unfit(
          "belongs to another ledger",
          "Name a new topic, or delete this one. The next sync fills it from the ledger.");
    }
    return headers.partitions() <= topic.partitions()
        ? headers
        : new TopicHeaders(ledgerId, topic.partitions());
  }

  private Admin admin() {
    if (admin == null) {
      admin = clients.admin();
    }
    return admin;
  }

  private void dropProducer() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }
}
