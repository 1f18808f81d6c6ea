package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink.Put;
import dev.staygone.spi.Sink.Revision;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A write replaces all of a record, and a removal leaves nothing of it. */
abstract class SinkWriteCases extends SinkCases {
  SinkWriteCases(Supplier<SinkFixture> fixtures) {
    super(fixtures);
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
  void erasureReadsBackCleanOnlyOnceNothingIsLeft() {
    assumeTrue(sink.erasableCopy().isPresent(), "the sink cannot be read back");
    Set<Hash> keys = Set.of(key("wiki", "d"), key("wiki", "never"));
    apply(put("d", 1, "first", "draft"), put("neighbour", 2, "stays"));
    apply(put("d", 3, "second"));
    ErasableCopy copy = sink.erasableCopy().orElseThrow();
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

  private void assertVectors(String id, String... chunks) {
    List<float[]> stored = store.vectors(key("wiki", id));
    assertThat(stored).hasSameSizeAs(chunks);
    for (int i = 0; i < chunks.length; i++) {
      assertThat(stored.get(i)).containsExactly(vectorOf(chunks[i]), within(1e-6f));
    }
  }
}
