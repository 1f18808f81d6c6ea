package dev.staygone.sinks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.staygone.fixtures.TestServers;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Put;
import dev.staygone.spi.Sink.Remove;
import dev.staygone.spi.Sink.Revision;
import dev.staygone.spi.Sink.Stored;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaSinkTest {
  private static final Hash D = new Hash(1, 1);
  private static final Hash OTHER = new Hash(2, 2);
  private static final String JAAS =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"tester\" ";

  @AutoClose private final TestTopic topic = new TestTopic();
  private final List<Sink> sinks = new ArrayList<>();

  @BeforeAll
  static void needServer() {
    TestServers.kafka();
  }

  @AfterEach
  void closeSinks() {
    sinks.forEach(Sink::close);
  }

  @Test
  void messageHasTheHashAsKeyAndTheFenceAsHeader() {
    Sink sink = claimed(Map.of());
    apply(sink, new Put(D, 7, new Revision("wiki", "d", 3, "T", List.of("a"), Readers.only("hr"))));
    apply(sink, put(OTHER, 8), new Remove(D, 9));

    assertThat(topic.messages())
        .extracting(
            ConsumerRecord::key,
            message -> new String(message.headers().lastHeader("staygone-fence").value(), UTF_8),
            message -> message.value() == null ? null : message.value().replace('"', '\''))
        .containsExactly(
            tuple(
                D.toString(),
                "7",
                "{'source':'wiki','id':'d','revision':3,'title':'T','readers':['hr'],'chunks':['a']}"),
            tuple(
                OTHER.toString(),
                "8",
                "{'source':'wiki','id':'d','revision':8,'title':'','readers':null,'chunks':[]}"),
            tuple(D.toString(), "9", null));
  }

  @Test
  void aClockThatIsFarAheadStopsNoDeletion() {
    Sink early = topic.open(Map.of(), Clock.offset(Clock.systemUTC(), Duration.ofDays(40)));
    sinks.add(early);
    early.claim("ledger");
    apply(early, put(D, 1, "private"), put(OTHER, 2, "stays"));
    apply(early, new Remove(D, 3));
    assertThat(topic.chunks(D)).isEmpty();
    assertThat(topic.chunks(OTHER)).containsExactly("stays");
  }

  @Test
  void erasureIsNotCleanUntilCompactionHasTakenTheOldValue() {
    Sink sink = claimed(Map.of());
    assertThat(topic.setting("max.compaction.lag.ms")).isEqualTo("3600000");
    apply(sink, put(D, 1, "private"), put(OTHER, 2, "stays"));
    apply(sink, new Remove(D, 3));
    ErasableCopy copy = sink.erasableCopy().orElseThrow();
    copy.erase(Set.of(D));
    assertThat(topic.messages()).anyMatch(KafkaSinkTest::isPrivate);
    assertThat(copy.verify(Set.of(D)).clean()).isFalse();

    topic.hurry();
    TestTopic.eventually(
        () -> {
          copy.erase(Set.of(D));
          return copy.verify(Set.of(D)).clean();
        });

    assertThat(topic.messages()).noneMatch(KafkaSinkTest::isPrivate);
    assertThat(inventory(sink)).containsExactly(new Stored(OTHER, "d", 2, true));
  }

  @Test
  void recordTooLargeForAMessageSaysWhatItOmitsAndIsWholeOnceTheLimitIsRaised() {
    topic.create(Map.of("cleanup.policy", "compact", "max.message.bytes", "10000"));
    Sink sink = claimed(Map.of());
    String[] chunks = Collections.nCopies(3000, "é\"").toArray(String[]::new);
    apply(sink, put(D, 1, "outdated"));

    apply(sink, put(D, 2, chunks));

    int kept = topic.chunks(D).size();
    assertThat(kept).isBetween(1200, 1400);
    assertThat(topic.value(D).get("omitted_chunks").asInt()).isEqualTo(3000 - kept);
    assertThat(inventory(sink)).containsExactly(new Stored(D, "d", 2, false));

    topic.set("max.message.bytes", "100000");
    sink.claim("ledger");
    apply(sink, put(D, 2, chunks));

    assertThat(inventory(sink)).containsExactly(new Stored(D, "d", 2, true));
  }

  @Test
  void recordThatDoesNotFitEvenWithoutTextIsWithdrawn() {
    Sink sink = claimed(Map.of());
    apply(sink, put(D, 1, "outdated"));

    String title = "t".repeat(2 << 20);
    apply(sink, new Put(D, 2, new Revision("wiki", "d", 2, title, List.of(), Readers.EVERYONE)));

    assertThat(topic.values()).isEmpty();
  }

  @Test
  void tombstoneFollowsItsValueAfterPartitionsAreAdded() {
    List<Hash> keys = LongStream.range(0, 20).mapToObj(i -> new Hash(i, i)).toList();
    Sink first = claimed(Map.of("partitions", 2));
    apply(first, keys.stream().map(key -> put(key, 1, "a")).toArray(Sink.Change[]::new));
    TestTopic.await(
        topic.admin.createPartitions(Map.of(topic.name, NewPartitions.increaseTo(5))).all());
    TestTopic.eventually(
        () ->
            TestTopic.await(topic.admin.describeTopics(List.of(topic.name)).allTopicNames())
                    .get(topic.name)
                    .partitions()
                    .size()
                == 5);

    Sink second = claimed(Map.of());
    apply(second, keys.stream().map(key -> new Remove(key, 2)).toArray(Sink.Change[]::new));

    assertThat(inventory(second)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delete", "compact,delete"})
  void topicThatIsNotOnlyCompactedIsRefused(String policy) {
    topic.create(Map.of("cleanup.policy", policy));

    assertThatThrownBy(() -> claimed(Map.of())).hasMessageContaining("cleanup.policy=compact");
  }

  @Test
  void someoneElsesTopicIsRefused() {
    topic.create(Map.of("cleanup.policy", "compact"));
    topic.send("order-1", "theirs");

    assertThatThrownBy(() -> claimed(Map.of())).hasMessageContaining("did not write");
  }

  @Test
  void topicThatWentAfterTheClaimIsNotCreatedByAWrite() {
    Sink sink = claimed(Map.of());
    topic.lose();

    assertThatThrownBy(() -> apply(sink, put(D, 1))).hasMessageContaining("removed or changed");

    assertThat(topic.exists()).isFalse();
  }

  @Test
  void messageThatTheBrokerRefusesIsNotAcknowledged() {
    Sink sink = claimed(Map.of("timeout", "3s"));
    topic.set("message.timestamp.before.max.ms", "0");

    assertThatThrownBy(() -> apply(sink, put(D, 1, "a")))
        .hasMessage("Sink 'stream' was refused by Kafka with InvalidTimestampException.");
  }

  @Test
  void loginIsPassedThrough() {
    apply(claimed(login("password=\"tester-password\";")), put(D, 1, "a"));

    assertThat(topic.chunks(D)).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({"password=\"secret\";, SaslAuthenticationException", "secret;, could not start"})
  void wrongLoginIsAProblemThatDoesNotQuoteIt(String options, String complaint) {
    assertThatThrownBy(() -> claimed(login(options)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(complaint)
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @Test
  void brokerThatNeverAnswersIsAnOutage() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      var settings =
          Map.of("bootstrap_servers", "127.0.0.1:" + silent.getLocalPort(), "timeout", "300ms");

      assertThatThrownBy(() -> claimed(settings))
          .isInstanceOfSatisfying(Problem.class, p -> assertThat(p.isBadInput()).isFalse())
          .hasMessageContaining("no answer from Kafka within 0.3s");
    }
  }

  @Test
  void wrongSettingsAreNamed() {
    Map.<String, Object>of(
            "client", Map.of("acks", "0"),
            "topic", "a b",
            "bootstrap_servers", "no-port",
            "timeout", "0s")
        .forEach(
            (key, value) ->
                assertThatThrownBy(() -> topic.open(Map.of(key, value)))
                    .hasMessageContaining("sinks.stream." + key));
  }

  private static Map<String, ?> login(String options) {
    return Map.of(
        "bootstrap_servers",
        TestServers.kafkaWithLogin(),
        "client",
        Map.of(
            "security.protocol", "SASL_PLAINTEXT",
            "sasl.mechanism", "PLAIN",
            "sasl.jaas.config", JAAS + options));
  }

  private static boolean isPrivate(ConsumerRecord<String, String> message) {
    return String.valueOf(message.value()).contains("private");
  }

  private Sink claimed(Map<String, ?> settings) {
    Sink sink = topic.open(settings);
    sinks.add(sink);
    sink.claim("ledger");
    return sink;
  }

  private static List<Stored> inventory(Sink sink) {
    List<Stored> records = new ArrayList<>();
    sink.inventory().orElseThrow().scan("wiki", records::add);
    return records;
  }

  private static void apply(Sink sink, Sink.Change... changes) {
    assertThat(sink.apply(List.of(changes))).isEmpty();
  }

  private static Put put(Hash key, long fence, String... chunks) {
    return new Put(
        key, fence, new Revision("wiki", "d", fence, "", List.of(chunks), Readers.EVERYONE));
  }
}
