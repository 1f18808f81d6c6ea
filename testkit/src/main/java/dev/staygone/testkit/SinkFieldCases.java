package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Readers;
import dev.staygone.spi.Sink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A sink may ignore fields and places. What it stores of them is content, like the text. */
abstract class SinkFieldCases extends SinkCases {
  SinkFieldCases(Supplier<SinkFixture> fixtures) {
    super(fixtures);
  }

  @Test
  void fieldsAndPlacesGoWithTheirRevision() {
    apply(cited(1, Map.of("owner", "first owner"), "first heading"));
    apply(cited(2, Map.of("team", "second team"), "second heading"));
    assertThat(store.values()).noneMatch(value -> value.contains("first"));
    apply(remove("d", 3));
    assertThat(store.values()).noneMatch(value -> value.contains("second"));
  }

  @Test
  void fieldsAndPlacesAreStored() {
    assumeTrue(store.keepsFields(), "the sink stores no fields");
    apply(cited(1, Map.of("url", "https://example.com/d"), "Parental leave"));
    assertThat(String.join("\n", store.values()))
        .contains("https://example.com/d", "Parental leave", "4711");
  }

  @Test
  void anyNameOrValueIsOnlyData() {
    Map<String, String> fields = new HashMap<>();
    for (String name :
        List.of(
            "",
            "text",
            "key",
            "_id",
            "a",
            "a.b",
            "#document",
            "$and",
            "x\"; drop table t; -- %s ?",
            "東京")) {
      fields.put(name, "{\"" + name + "\\ 😀");
    }
    fields.put("too long to repeat", "x".repeat(100_000));
    Sink.Put put = cited(1, fields, "a \"b\", {c}");
    apply(put);
    assertThat(chunks("d")).containsExactly("one", "two");

    if (store.keepsFields()
        && sink.inventory().orElse(null) instanceof Sink.FullInventory inventory) {
      List<Sink.Chunk> chunks = new ArrayList<>();
      inventory.scan("wiki", stored -> {}, chunks::add);
      fields.remove("too long to repeat");
      assertThat(chunks).extracting(Sink.Chunk::fields).containsExactly(fields, fields);
    }
  }

  private static Sink.Put cited(long fence, Map<String, String> fields, String heading) {
    List<ChunkPlace> places =
        List.of(ChunkPlace.NONE, new ChunkPlace(List.of("Handbook", heading), 4711));
    return new Sink.Put(
        key("wiki", "d"),
        fence,
        new Sink.Revision(
            "wiki",
            "d",
            fence,
            "A title",
            List.of("one", "two"),
            Readers.EVERYONE,
            List.of(),
            fields,
            places));
  }
}
