package dev.staygone.sinks.lucene;

import static dev.staygone.sinks.lucene.LuceneStore.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.ChunkPlace;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.SearchFilter;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Sink.Put;
import dev.staygone.spi.Sink.Revision;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Terms;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NIOFSDirectory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LuceneFilterTest {
  @TempDir Path folder;
  private LuceneStore store;
  private Sink sink;

  @BeforeEach
  void claim() {
    store = new LuceneStore(folder.resolve("index"));
    sink = store.claimed();
  }

  private static Put put(
      long record, String source, Readers readers, Map<String, String> fields, int chunks) {
    List<String> texts = new ArrayList<>(Collections.nCopies(chunks - 1, "first"));
    texts.add("apple");
    return new Put(
        key(record),
        1,
        new Revision(source, "a", 1, "", texts, readers, List.of(), fields, List.of()));
  }

  private List<Hash> found(
      @Nullable Set<String> principals, Set<String> sources, Map<String, Set<String>> fields) {
    List<Hash> keys = new ArrayList<>();
    sink.keywordIndex()
        .orElseThrow()
        .search(
            "apple", new SearchFilter(principals, sources, fields), match -> keys.add(match.key()));
    return keys;
  }

  @Test
  void readersSourceAndFieldsApplyToEveryChunk() {
    String huge = "x".repeat(100_000);
    sink.apply(
        List.of(
            put(1, "wiki", Readers.EVERYONE, Map.of("Dept", "hr", "tags", "[\"a\",\"b\"]"), 2),
            put(2, "wiki", Readers.only("ann", huge), Map.of("dept", "it", "note", huge), 2),
            put(3, "drive", Readers.NO_ONE, Map.of(), 1)));

    assertThat(found(null, Set.of(), Map.of())).hasSize(3);
    assertThat(found(Set.of(), Set.of(), Map.of())).containsExactly(key(1));
    assertThat(found(Set.of("bob", huge), Set.of(), Map.of()))
        .containsExactlyInAnyOrder(key(1), key(2));
    assertThat(found(null, Set.of("drive", "gone"), Map.of())).containsExactly(key(3));
    assertThat(found(null, Set.of(), Map.of("dept", Set.of("hr", "it"))))
        .containsExactlyInAnyOrder(key(1), key(2));
    assertThat(found(null, Set.of(), Map.of("dept", Set.of("hr", "it"), "tags", Set.of("b"))))
        .containsExactly(key(1));
    assertThat(found(Set.of("ann"), Set.of("wiki"), Map.of("note", Set.of(huge))))
        .containsExactly(key(2));
  }

  @Test
  void aRecordWithTooManyReadersToRepeatIsLeftToTheEngine() {
    Readers many = new Readers(IntStream.range(0, 1000).mapToObj(i -> "user" + i).toList());
    sink.apply(List.of(put(1, "wiki", many, Map.of(), 300), put(2, "wiki", many, Map.of(), 2)));

    assertThat(found(Set.of("user999"), Set.of(), Map.of())).hasSize(2);
    assertThat(found(Set.of("stranger"), Set.of(), Map.of())).containsExactly(key(1));
  }

  @Test
  void anErasureLeavesNoTermButTheKey() throws IOException {
    Revision revision =
        new Revision(
            "wiki",
            "hr/ann.md",
            1,
            "Title",
            List.of("running INV-7", "more"),
            Readers.only("ann"),
            List.of(),
            Map.of("dept", "hr"),
            List.of(new ChunkPlace(List.of("Heading"), 1), ChunkPlace.NONE));
    sink.apply(List.of(new Put(key(1), 1, revision), new Sink.Remove(key(2), 1)));
    assertThat(fieldsWithTerms()).contains("filter", "identifier", "record", "title");

    sink.apply(List.of(new Sink.Remove(key(1), 2)));
    sink.erasableCopy().orElseThrow().erase(Set.of(key(1)));

    assertThat(fieldsWithTerms()).containsExactly(LuceneRows.HEAD);
    assertThat(store.values()).isEmpty();
  }

  private Set<String> fieldsWithTerms() throws IOException {
    Set<String> fields = new HashSet<>();
    try (Directory directory = new NIOFSDirectory(store.path());
        DirectoryReader reader = DirectoryReader.open(directory)) {
      for (LeafReaderContext segment : reader.leaves()) {
        for (var field : segment.reader().getFieldInfos()) {
          if (Terms.getTerms(segment.reader(), field.name).iterator().next() != null) {
            fields.add(field.name);
          }
        }
      }
    }
    return fields;
  }
}
