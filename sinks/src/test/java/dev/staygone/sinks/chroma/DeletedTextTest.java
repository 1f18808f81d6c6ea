package dev.staygone.sinks.chroma;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When the real Chroma lets go of deleted text, and what we say at each step. */
class DeletedTextTest {
  @TempDir Path scratch;
  @AutoClose private OwnServer server;
  private TestCollection collection;
  private ForeignStore store;

  @BeforeEach
  void fill() throws IOException {
    server = new OwnServer(scratch);
    collection = TestCollection.missing(server.url()).create();
    collection.upsert(
        List.of(
            TestCollection.row("gone", "the SECRET", Map.of("source", "a")),
            TestCollection.row(
                "kept",
                "naïve 😀",
                Map.of("source", 7, "draft", true, "score", 0.5, "tags", List.of("b", "a")))));
    store = withFolder(server.folder);
  }

  @Test
  void textOutlastsAVacuumAndOnlyANewFolderIsClean() throws IOException {
    assertThat(store.remnants()).isEmpty();

    collection.delete("gone");
    server.vacuum();
    assertThat(server.holds("SECRET")).isTrue();
    assertThat(store.warnings()).singleElement().asString().contains("the text of 1 deleted");
    assertThat(store.compact().clean()).isFalse();

    for (int batch = 0; batch < 2; batch++) {
      collection.upsert(
          IntStream.range(batch * 500, batch * 500 + 500)
              .mapToObj(i -> TestCollection.row("r" + i, null, Map.of("source", "b")))
              .toList());
    }
    server.vacuum();
    assertThat(server.holds("SECRET")).isFalse();
    assertThat(store.warnings()).isEmpty();
    assertThat(store.remnants()).get().asString().contains("vector files may still hold");

    server.rebuild(collection);
    assertThat(store.remnants()).isEmpty();
    assertThat(store.compact().checked()).isEqualTo(ErasableCopy.Check.BYTES);
  }

  @Test
  void aFolderThatLostACollectionIsNotClean() {
    TestCollection other = TestCollection.missing(server.url()).create();
    other.upsert(List.of(TestCollection.row("r", "text", Map.of("source", "a"))));
    assertThat(store.remnants()).isEmpty();

    other.drop();

    assertThat(store.remnants()).isPresent();
  }

  @Test
  void anUnseenFolderOrAnEarlierCopyProvesNothing() throws IOException {
    Path copy = Files.createDirectory(scratch.resolve("copy"));
    Files.copy(server.folder.resolve("chroma.sqlite3"), copy.resolve("chroma.sqlite3"));
    collection.delete("gone");

    assertThat(withFolder(copy).remnants()).get().asString().contains("not a copy");
    assertThat(
            TestCollection.foreign(Map.of("url", server.url(), "collection", collection.name()))
                .compact()
                .clean())
        .isFalse();
  }

  @Test
  void theFolderOfARunningServerGivesTheSameRows() {
    List<ForeignStore.Row> served = new ArrayList<>();
    List<ForeignStore.Row> read = new ArrayList<>();

    store.rows().orElseThrow().scan(served::add);
    TestCollection.foreign(
            Map.of("path", server.folder.toString(), "collection", collection.name()))
        .rows()
        .orElseThrow()
        .scan(
            row -> {
              read.add(row);
              // A scan that held its lock would keep this write out.
              collection.upsert(
                  List.of(TestCollection.row("gone", "edited", Map.of("source", "a"))));
            });

    assertThat(read).hasSize(2).isEqualTo(served);
  }

  private ForeignStore withFolder(Path folder) {
    return TestCollection.foreign(
        Map.of("url", server.url(), "path", folder.toString(), "collection", collection.name()));
  }
}
