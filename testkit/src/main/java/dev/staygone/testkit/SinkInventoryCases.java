package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Change;
import dev.staygone.spi.Sink.Put;
import dev.staygone.spi.Sink.Revision;
import dev.staygone.spi.Sink.Stored;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An audit sees what the store really holds, and can repair it. */
abstract class SinkInventoryCases extends SinkCases {
  SinkInventoryCases(Supplier<SinkFixture> fixtures) {
    super(fixtures);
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
  void aFullInventoryGivesEachChunkWithItsTitleAndReaders() {
    assumeTrue(
        sink.inventory().orElse(null) instanceof Sink.FullInventory, "the sink reads no text back");
    List<Readers> kinds =
        List.of(Readers.EVERYONE, Readers.NO_ONE, Readers.only("a \"b\", {c}", "NULL", "é"));
    for (int i = 0; i < kinds.size(); i++) {
      Hash key = key("wiki", "d");
      apply(
          new Put(
              key,
              i + 1,
              new Revision("wiki", "d", i + 1, "Title", List.of("one", "två 😀"), kinds.get(i))),
          put("empty", 1));
      List<Sink.Chunk> chunks = new ArrayList<>();
      ((Sink.FullInventory) sink.inventory().orElseThrow()).scan("wiki", stored -> {}, chunks::add);
      chunks.sort(Comparator.comparingInt(Sink.Chunk::position));
      assertThat(chunks).extracting(Sink.Chunk::text).containsExactly("one", "två 😀");
      Sink.Chunk first = chunks.get(0);
      assertThat(first)
          .isEqualTo(
              new Sink.Chunk(
                  key, 0, "one", "Title", kinds.get(i), first.fields() == null ? null : Map.of()));
    }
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
}
