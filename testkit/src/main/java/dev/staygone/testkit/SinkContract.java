package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.staygone.spi.Copy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Change;
import dev.staygone.spi.Sink.Put;
import dev.staygone.spi.Sink.Remove;
import dev.staygone.spi.Sink.Revision;
import dev.staygone.spi.Sink.Stored;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every {@link Sink} must do. A sink's test extends this and supplies the store. */
@SuppressWarnings("NullAway.Init") // JUnit fills the fields before each test.
public abstract class SinkContract {
  private static final String LEDGER = "ledger-one";

  private SinkFixture store;
  private Sink sink;
  private String identity;

  /** Returns a store that does not exist yet. It is called once for each test. */
  protected abstract SinkFixture newStore();

  @BeforeEach
  final void claimStore() {
    store = newStore();
    sink = store.open();
    identity = sink.claim(LEDGER);
  }

  @AfterEach
  final void closeStore() {
    // A test whose server is missing was skipped before it had one.
    if (store == null) {
      return;
    }
    try {
      sink.close();
    } finally {
      store.close();
    }
  }

  @Test
  void recordShortenedToNothingLeavesNoTail() {
    apply(put("d", 1, "a", "b", "c", "d", "e"));
    assertThat(chunks("d")).containsExactly("a", "b", "c", "d", "e");

    apply(put("d", 2, "f", "g"));
    assertThat(chunks("d")).containsExactly("f", "g");

    apply(put("d", 3));
    assertThat(chunks("d")).isEmpty();

    apply(put("d", 4, "h"));
    assertThat(chunks("d")).containsExactly("h");
  }

  @Test
  void deleteRemovesAllOfAVeryLongRecord() {
    String[] parts = IntStream.range(0, 1200).mapToObj(i -> "part " + i).toArray(String[]::new);
    apply(put("long", 1, parts), put("short", 2, "stays"));
    assertThat(chunks("long")).containsExactly(parts);

    apply(remove("long", 3));

    assertThat(chunks("long")).isEmpty();
    assertThat(store.values()).contains("stays").noneMatch(value -> value.contains("part "));
  }

  @Test
  void editThenDeleteLeavesNeitherRevision() {
    apply(put("d", 1, "first draft", "first appendix"));
    apply(put("d", 2, "second draft"));
    assertThat(store.values()).contains("second draft").noneMatch(value -> value.contains("first"));

    apply(remove("d", 3));

    assertThat(store.values()).noneMatch(value -> value.contains("draft"));
  }

  @Test
  void repeatedDeleteRemovesEveryChunkAndSparesNeighbours() {
    apply(put("handbook", 1, "a", "b", "c"), put("handbook-2", 2, "d"), put("Handbook", 3, "e"));

    apply(remove("handbook", 4));
    apply(remove("handbook", 4));

    assertThat(chunks("handbook")).isEmpty();
    assertThat(chunks("handbook-2")).containsExactly("d");
    assertThat(chunks("Handbook")).containsExactly("e");
  }

  @Test
  void sameIdInAnotherSourceIsAnotherRecord() {
    Hash theirs = key("drive", "d");
    Revision revision = new Revision("drive", "d", 1, "", List.of("theirs"), Readers.EVERYONE);
    apply(put("d", 1, "ours"), new Put(theirs, 2, revision));

    apply(remove("d", 3));

    assertThat(chunks("d")).isEmpty();
    assertThat(store.chunks(theirs)).containsExactly("theirs");
  }

  @Test
  void repeatedWriteAddsNothing() {
    apply(put("d", 1, "a", "b"));
    apply(put("d", 1, "a", "b"));

    assertThat(chunks("d")).containsExactly("a", "b");
  }

  @Test
  void changesOutliveARestart() {
    apply(put("kept", 1, "naïve 東京 😀 'quoted' %_\\"), put("gone", 2, "b"));
    apply(remove("gone", 3));
    apply();

    restart();

    assertThat(chunks("kept")).containsExactly("naïve 東京 😀 'quoted' %_\\");
    assertThat(chunks("gone")).isEmpty();
  }

  @Test
  void staleWriteAfterADeleteIsDroppedOnlyByAFence() {
    apply(put("d", 3, "old"));
    apply(remove("d", 5));

    apply(put("d", 4, "stale"), put("other", 1, "fresh"));

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("stale")));
    assertThat(chunks("other")).containsExactly("fresh");
  }

  @Test
  void fenceOutlivesARestart() {
    apply(put("d", 3, "old"));
    apply(remove("d", 5));
    restart();

    apply(put("d", 4, "stale"));

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("stale")));
  }

  @Test
  void deleteThatOvertakesTheFirstWriteStillFences() {
    apply(remove("d", 5));

    apply(put("d", 4, "stale"));

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("stale")));
  }

  @Test
  void recordWithNoChunksKeepsItsFence() {
    apply(put("d", 5));

    apply(put("d", 4, "redacted since"));

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("redacted since")));
  }

  @Test
  void staleChangesSpareANewerRevision() {
    long late = 1L << 40;
    apply(put("d", late, "new"));

    apply(put("d", 4, "stale"));
    assertThat(chunks("d")).isEqualTo(ifFenced(List.of("new"), List.of("stale")));

    apply(remove("d", late - 1));
    assertThat(chunks("d")).isEqualTo(ifFenced(List.of("new"), List.of()));
  }

  /** A dead letter's text is withdrawn, and a retry that succeeds writes at the same fence. */
  @Test
  void equalFenceIsAccepted() {
    apply(remove("d", 5));

    apply(put("d", 5, "parsed at last"));
    assertThat(chunks("d")).containsExactly("parsed at last");

    apply(remove("d", 5));
    assertThat(chunks("d")).isEmpty();
  }

  @Test
  void laterWriteBringsADeletedRecordBack() {
    apply(put("d", 1, "a"));
    apply(remove("d", 2));

    apply(put("d", 3, "restored"));

    assertThat(chunks("d")).containsExactly("restored");
  }

  @Test
  void removeLeavesNoIdTitleOrReader() {
    String id = "private@example.com";
    Revision revision =
        new Revision(
            "wiki", id, 1, "private title", List.of("private text"), Readers.only("private-team"));
    apply(new Put(key("wiki", id), 1, revision));
    assertThat(store.values()).contains(id);

    apply(remove(id, 2));

    assertThat(store.values()).noneMatch(value -> value.contains("private"));
  }

  @Test
  void twoOpenSinksTakeTurns() {
    apply(put("d", 1, "a"));
    try (Sink second = store.open()) {
      assertThat(second.claim(LEDGER)).isEqualTo(identity);
      assertThat(second.apply(List.of(remove("d", 3)))).isEmpty();

      apply(put("d", 2, "stale"));
    }

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("stale")));
  }

  @Test
  void identityLastsAsLongAsTheStore() {
    apply(put("d", 1, "a"));
    assertThat(sink.claim(LEDGER)).isNotBlank().isEqualTo(identity);
    assertThat(restart()).isEqualTo(identity);
    assertThat(chunks("d")).containsExactly("a");

    store.lose();

    String anew = sink.claim(LEDGER);
    assertThat(anew).isNotBlank();
    assertThat(!anew.equals(identity)).as("the loss was noticed").isEqualTo(store.keepsMark());
    assertThat(chunks("d")).isEmpty();
  }

  @Test
  void anotherLedgerIsRefused() {
    assumeTrue(store.keepsMark(), "the sink cannot tell whose its store is");
    apply(put("d", 1, "a"));

    try (Sink intruder = store.open()) {
      assertThatThrownBy(() -> intruder.claim("ledger-two")).isInstanceOf(Problem.class);
    }

    assertThat(restart()).isEqualTo(identity);
    assertThat(chunks("d")).containsExactly("a");
  }

  @Test
  void crashAfterAWriteIsMendedWhenTheRecordIsThenDeleted(@TempDir Path folder) {
    try (Pipeline pipeline = new Pipeline(folder, sink, LEDGER)) {
      pipeline.write("d", "a b");
      pipeline.write("neighbour", "c");
      pipeline.deliverAndDieBeforeAcknowledging();
      assertThat(store.chunks(pipeline.key("d"))).containsExactly("a", "b");

      pipeline.delete("d");
      pipeline.deliver();

      assertThat(store.chunks(pipeline.key("d"))).isEmpty();
      assertThat(store.chunks(pipeline.key("neighbour"))).containsExactly("c");
    }
  }

  @Test
  void crashAfterADeleteIsMendedWhenTheRecordIsThenRestored(@TempDir Path folder) {
    try (Pipeline pipeline = new Pipeline(folder, sink, LEDGER)) {
      pipeline.write("d", "a b");
      pipeline.deliver();
      pipeline.delete("d");
      pipeline.deliverAndDieBeforeAcknowledging();
      assertThat(store.chunks(pipeline.key("d"))).isEmpty();

      pipeline.restore("d");
      pipeline.deliver();

      assertThat(store.chunks(pipeline.key("d"))).containsExactly("a", "b");
    }
  }

  @Test
  void itemThatFailsAloneStaysInTheOutboxAndIsRetried(@TempDir Path folder) {
    try (Pipeline pipeline = new Pipeline(folder, sink, LEDGER)) {
      pipeline.write("d", "a");
      pipeline.write("other", "b");
      pipeline.deliver();
      pipeline.delete("d");
      pipeline.delete("other");

      assertThat(pipeline.deliverFailing("d"))
          .singleElement()
          .asString()
          .contains("stay in the outbox");
      assertThat(store.chunks(pipeline.key("d"))).containsExactly("a");
      assertThat(store.chunks(pipeline.key("other"))).isEmpty();

      pipeline.deliver();

      assertThat(store.chunks(pipeline.key("d"))).isEmpty();
    }
  }

  @Test
  void ownershipIsReadWithoutAClaim() {
    assumeTrue(sink.ownership().isPresent(), "the sink cannot say whose its store is");
    apply(put("d", 1, "a"));
    try (Sink visitor = store.open()) {
      assertThat(visitor.ownership().orElseThrow().ledgerId()).contains(LEDGER);
    }

    store.lose();

    try (Sink visitor = store.open()) {
      assertThat(visitor.ownership().orElseThrow().ledgerId()).isEmpty();
    }
  }

  @Test
  void eachChunkKeepsItsOwnVector() {
    assumeTrue(sink.takesVectors(), "the sink takes no vectors");
    apply(put("d", 1, "a", "b", "c"), put("other", 2, "d"));
    assertVectors("d", "a", "b", "c");

    apply(put("d", 3, "c", "e"));
    assertVectors("d", "c", "e");

    apply(remove("d", 4));
    assertVectors("d");
    assertVectors("other", "d");
  }

  @Test
  void inventoryListsWhatOneSourceHoldsNow() {
    Revision theirs = new Revision("Wiki", "d", 9, "", List.of("theirs"), Readers.EVERYONE);
    assertThat(inventory("wiki")).isEmpty();
    apply(put("d", 1, "a", "b", "c"), put("empty", 2), put("gone", 3, "e"), remove("never", 4));
    apply(put("d", 5, "f"), remove("gone", 6), new Put(key("Wiki", "d"), 9, theirs));

    assertThat(inventory("wiki")).containsOnly(whole("d", 5), whole("empty", 2));
    assertThat(inventory("Wiki")).containsOnly(new Stored(key("Wiki", "d"), "d", 9, true));
    assertThat(inventory("wik%")).isEmpty();
  }

  @Test
  void inventoryGivesIdsExactly() {
    List<String> ids = ForeignStoreContract.AWKWARD_IDS;
    apply(ids.stream().map(id -> put(id, 1, "text")).toArray(Change[]::new));

    assertThat(inventory("wiki")).hasSameElementsAs(ids.stream().map(id -> whole(id, 1)).toList());
  }

  @Test
  void inventoryReadsPastItsFirstPage() {
    String[] parts = IntStream.range(0, 1200).mapToObj(i -> "part " + i).toArray(String[]::new);
    apply(IntStream.range(0, 2500).mapToObj(i -> put("d" + i, 1, "a")).toArray(Change[]::new));
    apply(put("long", 2, parts));

    assertThat(inventory("wiki")).hasSize(2501).allMatch(Stored::whole).contains(whole("long", 2));
  }

  @Test
  void inventoryNoticesAMissingChunk() {
    SinkFixture.Damage damage = damage();
    apply(put("first", 1, "a", "b"), put("middle", 1, "a", "b", "c"), put("last", 1, "a", "b"));
    apply(put("only", 1, "a"), put("sound", 1, "a", "b"));

    damage.dropChunk(key("wiki", "first"), 0);
    damage.dropChunk(key("wiki", "middle"), 1);
    damage.dropChunk(key("wiki", "last"), 1);
    damage.dropChunk(key("wiki", "only"), 0);

    assertThat(inventory("wiki")).filteredOn(Stored::whole).containsOnly(whole("sound", 1));

    apply(put("middle", 1, "a", "b", "c"), put("only", 1, "a"));

    assertThat(chunks("middle")).containsExactly("a", "b", "c");
    assertThat(inventory("wiki")).contains(whole("middle", 1), whole("only", 1));
  }

  @Test
  void revivedRecordIsReportedAndGoesAtTheSameFence() {
    SinkFixture.Damage damage = damage();
    apply(put("d", 1, "a", "b"));
    Runnable restore = damage.backUp(key("wiki", "d"));
    apply(remove("d", 2));

    restore.run();

    assertThat(chunks("d")).containsExactly("a", "b");
    assertThat(inventory("wiki")).extracting(Stored::id).containsOnly("d");

    apply(remove("d", 2));

    assertThat(chunks("d")).isEmpty();
    assertThat(inventory("wiki")).isEmpty();
  }

  @Test
  void revivedRevisionIsReportedAndReplacedAtTheSameFence() {
    SinkFixture.Damage damage = damage();
    apply(put("d", 1, "a", "b", "c"));
    Runnable restore = damage.backUp(key("wiki", "d"));
    apply(put("d", 2, "redacted"));

    restore.run();

    assertThat(inventory("wiki")).isNotEmpty().isNotEqualTo(Set.of(whole("d", 2)));

    apply(put("d", 2, "redacted"));

    assertThat(chunks("d")).containsExactly("redacted");
    assertThat(inventory("wiki")).containsOnly(whole("d", 2));
  }

  @Test
  void erasureReadsBackCleanOnlyOnceNothingIsLeft() {
    assumeTrue(sink.copy().isPresent(), "the sink cannot be read back");
    Set<Hash> keys = Set.of(key("wiki", "d"), key("wiki", "never"));
    apply(put("d", 1, "first", "draft"), put("neighbour", 2, "stays"));
    apply(put("d", 3, "second"));
    Copy copy = sink.copy().orElseThrow();
    assertThat(copy.verify(keys).clean()).isFalse();

    apply(remove("d", 4), remove("never", 5));
    store.hurry();
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    do {
      assertThat(System.nanoTime() - deadline).as("nanoseconds past the deadline").isNegative();
      copy.erase(keys);
    } while (!copy.verify(keys).clean());

    assertThat(store.values()).contains("stays").doesNotContain("first", "draft", "second", "d");
    assertThat(copy.verify(Set.of(key("wiki", "neighbour"))).clean()).isFalse();
  }

  private void apply(Change... changes) {
    assertThat(sink.apply(Stream.of(changes).map(this::embedded).toList()))
        .as("keys that failed")
        .isEmpty();
  }

  private Change embedded(Change change) {
    if (!(change instanceof Put put) || !sink.takesVectors()) {
      return change;
    }
    Revision plain = put.revision();
    return new Put(
        put.key(),
        put.fence(),
        new Revision(
            plain.source(),
            plain.id(),
            plain.number(),
            plain.title(),
            plain.chunks(),
            plain.readers(),
            plain.chunks().stream().map(SinkContract::vectorOf).toList()));
  }

  /** Of length 1, since a store may normalise it. */
  static float[] vectorOf(String text) {
    float sine = (float) Math.sin(text.hashCode());
    float cosine = (float) Math.cos(text.hashCode());
    return new float[] {0.6f * sine, 0.6f * cosine, 0.8f * sine, -0.8f * cosine};
  }

  private void assertVectors(String id, String... chunks) {
    List<float[]> stored = store.vectors(key("wiki", id));
    assertThat(stored).hasSameSizeAs(chunks);
    for (int i = 0; i < chunks.length; i++) {
      assertThat(stored.get(i)).containsExactly(vectorOf(chunks[i]), within(1e-6f));
    }
  }

  private Set<Stored> inventory(String source) {
    assumeTrue(sink.inventory().isPresent(), "the sink offers no inventory");
    Set<Stored> records = new HashSet<>();
    sink.inventory().orElseThrow().scan(source, records::add);
    return records;
  }

  private SinkFixture.Damage damage() {
    assumeTrue(sink.inventory().isPresent(), "the sink offers no inventory");
    return store
        .damage()
        .orElseThrow(() -> new AssertionError("A sink with an inventory needs SinkFixture.damage"));
  }

  private static Stored whole(String id, long revision) {
    return new Stored(key("wiki", id), id, revision, true);
  }

  private String restart() {
    sink.close();
    sink = store.open();
    return sink.claim(LEDGER);
  }

  /** A sink that denies having a fence must really have none, or its docs mislead. */
  private List<String> ifFenced(List<String> with, List<String> without) {
    return store.keepsFence() ? with : without;
  }

  private List<String> chunks(String id) {
    return store.chunks(key("wiki", id));
  }

  private static Put put(String id, long fence, String... chunks) {
    return new Put(
        key("wiki", id),
        fence,
        new Revision("wiki", id, fence, "A title", List.of(chunks), Readers.EVERYONE));
  }

  private static Remove remove(String id, long fence) {
    return new Remove(key("wiki", id), fence);
  }

  private static Hash key(String source, String id) {
    UUID digest = UUID.nameUUIDFromBytes((source + "/" + id).getBytes(StandardCharsets.UTF_8));
    return new Hash(digest.getMostSignificantBits(), digest.getLeastSignificantBits());
  }
}
