package dev.staygone.audit.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.audit.StoredIdFormat;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStoreType;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Source;
import dev.staygone.work.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Identity;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexSearchTest {
  private static final List<String> FILES =
      List.of(
          "README.md", "index.md", "faq.md", "hr/leave.md", "hr/caf\u00e9 menu.md", "it/vpn.md");

  @TempDir Path home;

  private final Map<String, String> files = new TreeMap<>();
  private final List<ForeignStore.Row> rows = new ArrayList<>();
  private List<String> namedPrefixes = List.of();

  @BeforeEach
  void writeSource() throws IOException {
    Files.createDirectory(home.resolve("handbook"));
    FILES.forEach(name -> files.put(name, textOf(name)));
  }

  private static String textOf(String name) {
    return "The owner of " + name + " reviews it every spring.";
  }

  private void store(UnaryOperator<String> spelling, List<String> names) {
    names.forEach(
        name -> rows.add(new ForeignStore.Row(name, spelling.apply(name), textOf(name), "")));
  }

  private void storeOther(String... ids) {
    Stream.of(ids)
        .forEach(
            id -> rows.add(new ForeignStore.Row(id, id, "Quite another matter is told here.", "")));
  }

  private StoredIdFormat detect(String... collections) {
    Source source =
        new Source() {
          @Override
          public void list(String resumeAt, Listing listing) {
            files.keySet().forEach(id -> listing.add(id, null));
          }

          @Override
          public void fetch(List<String> ids, Answers answers) {
            ids.forEach(
                id ->
                    answers.accept(
                        id,
                        new FetchAnswer.Present(
                            RecordContent.ofText(files.get(id)), Readers.EVERYONE, "1")));
          }

          @Override
          public Identity identity() {
            return new Identity("handbook");
          }
        };
    List<IndexSearch.Index> indexes =
        Stream.concat(Stream.of("docs"), Stream.of(collections))
            .map(
                name ->
                    new IndexSearch.Index(
                        "test",
                        new ForeignStoreType.Detected(
                            name, "", List.of(new ForeignStoreType.IdField("source", Map.of())))))
            .toList();
    try (SourceIds ids =
        SourceIds.list(
            source,
            body -> new ContentProcessor.Unprocessable(""),
            home.resolve("ids"),
            Progress.NONE)) {
      return new IndexSearch(
              ids,
              new IdHints(home.resolve("handbook"), home, namedPrefixes),
              (index, field) -> new ListedRows(rows),
              Progress.NONE)
          .among(indexes, true)
          .match()
          .format();
    }
  }

  private record ListedRows(List<Row> all) implements ForeignStore {
    @Override
    public void scan(Consumer<String> ids) {
      throw new AssertionError();
    }

    @Override
    public void remove(List<String> ids) {
      throw new AssertionError();
    }

    @Override
    public Optional<Rows> rows() {
      return Optional.of(
          new Rows() {
            @Override
            public void scan(Consumer<Row> to) {
              all.forEach(to);
            }

            @Override
            public void remove(List<Row> gone, Consumer<List<SavedRow>> save) {
              throw new AssertionError();
            }

            @Override
            public void restore(List<SavedRow> saved) {
              throw new AssertionError();
            }
          });
    }
  }

  private void assertRefused(String reason, String... collections) {
    assertThatThrownBy(() -> detect(collections))
        .isInstanceOf(Problem.class)
        .hasMessageContaining(reason);
  }

  @Test
  void findsEachSpellingOfAPath() {
    List<UnaryOperator<String>> spellings =
        List.of(
            id -> id,
            id -> "./" + id,
            id -> "handbook/" + id,
            id -> home + "/handbook/" + id,
            id -> "/app/data/" + id,
            id -> "C:\\Users\\ann\\docs\\" + id.replace('/', '\\'),
            id -> "/srv/handbook/" + id + "_part_0",
            id -> id + "#page=2",
            id -> Normalizer.normalize("/Users/ann/" + id, Normalizer.Form.NFD),
            id ->
                "https://wiki.example/a%20b/" + id.replace(" ", "%20").replace("\u00e9", "%C3%A9"),
            id -> "file:///srv/x/" + id.replace(" ", "%20"));
    List<String> stored = Stream.concat(FILES.stream(), Stream.of("hr/gone.md")).toList();
    for (UnaryOperator<String> spelling : spellings) {
      rows.clear();
      store(spelling, stored);
      StoredIdFormat format = detect();
      assertThat(stored.stream().map(id -> format.sourceId(spelling.apply(id)).orElse("skipped")))
          .isEqualTo(stored);
    }
  }

  @Test
  void findsSeveralPrefixesAndSkipsOtherFoldersAndSites() {
    store(id -> "/srv/handbook/" + id, FILES);
    store(id -> "D:\\handbook\\" + id.replace('/', '\\'), FILES.subList(2, 4));
    store(id -> id, FILES.subList(3, 6));
    storeOther(
        "/srv/blog/README.md",
        "/srv/blog/index.md",
        "/srv/README.md",
        "https://other.example/faq.md");
    StoredIdFormat format = detect();
    assertThat(format.prefixes()).containsExactlyInAnyOrder("/srv/handbook/", "D:/handbook/", "");
    assertThat(rows.stream().filter(row -> format.sourceId(row.id()).isEmpty())).hasSize(4);
  }

  @Test
  void aDeletedSubfolderIsNoPrefix() {
    for (String prefix : List.of("", "/app/data/", "/srv/handbook/")) {
      rows.clear();
      store(id -> prefix + id, FILES);
      store(id -> prefix + "old/" + id, FILES);
      assertThat(detect().sourceId(prefix + "old/faq.md")).contains("old/faq.md");
    }
  }

  @Test
  void foldersWithTheSameFilesNeedAChoice() {
    store(id -> "/docs/v1/" + id, FILES);
    store(id -> "/docs/v2/" + id, FILES);
    assertRefused("'/docs/v2/' (6 of 6 IDs match)");
    namedPrefixes = List.of("/docs/v2/");
    assertThat(detect().sourceId("/docs/v1/faq.md")).isEmpty();
  }

  @Test
  void commonFileNamesDoNotMakeAWrongFolderRight() {
    storeOther(
        "/srv/blog/README.md",
        "/srv/blog/index.md",
        "/srv/blog/faq.md",
        "/srv/blog/a.md",
        "/srv/blog/b.md");
    assertRefused("Too few");
    rows.clear();
    store(id -> "/srv/blog/" + id, List.of("README.md", "a.md", "b.md", "c.md"));
    assertRefused("Too few");
  }

  @Test
  void fileNamesWithoutFoldersAreRefused() {
    store(id -> id.substring(id.lastIndexOf('/') + 1), FILES);
    assertRefused("without their folders");
  }

  @Test
  void severalCollectionsAreListed() {
    store(id -> id, FILES);
    assertRefused("docs (6 of 6 sampled IDs match), copy (6", "copy");
  }

  @Test
  void rowsAfterManyOfAnotherSourceAreFound() {
    IntStream.range(0, 6000).forEach(n -> storeOther("/srv/blog/" + n / 10 + ".md"));
    store(id -> "/srv/handbook/" + id, FILES);
    assertThat(detect().prefixes()).containsExactly("/srv/handbook/");
  }
}
