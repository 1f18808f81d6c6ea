package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Change;
import dev.staygone.spi.Sink.Put;
import dev.staygone.spi.Sink.Remove;
import dev.staygone.spi.Sink.Revision;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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

    assertThat(sink.claim(LEDGER)).isNotBlank().isNotEqualTo(identity);
    assertThat(chunks("d")).isEmpty();
  }

  @Test
  void anotherLedgerIsRefused() {
    apply(put("d", 1, "a"));

    try (Sink intruder = store.open()) {
      assertThatThrownBy(() -> intruder.claim("ledger-two")).isInstanceOf(Problem.class);
    }

    assertThat(restart()).isEqualTo(identity);
    assertThat(chunks("d")).containsExactly("a");
  }

  private void apply(Change... changes) {
    assertThat(sink.apply(List.of(changes))).as("keys that failed").isEmpty();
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
