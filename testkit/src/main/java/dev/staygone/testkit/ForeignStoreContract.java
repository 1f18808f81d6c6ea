package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.ForeignStore.Row;
import dev.staygone.spi.ForeignStore.SavedRow;
import dev.staygone.spi.Problem;
import dev.staygone.testkit.ForeignRowsFixture.Chunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link ForeignStore} must do. A store's test extends this and supplies the store. */
@SuppressWarnings("NullAway.Init") // JUnit fills the fields before each test.
public abstract class ForeignStoreContract {
  /** IDs that a careless store would take for syntax, or for one another. */
  static final List<String> AWKWARD_IDS =
      List.of(
          "page",
          "Page",
          "page ",
          " page",
          "page-2",
          "pagé",
          "page\u0301",
          "7",
          "07",
          "7.0",
          "%",
          "pag_",
          "*",
          "null",
          "it's",
          "\"quoted\"",
          "back\\slash",
          "a,b",
          "{a}",
          "?",
          "a OR b",
          "') or 1=1 --",
          "two\nlines",
          "tab\there",
          "東京/😀");

  private ForeignFixture fixture;
  private ForeignStore store;

  /** Returns a store that exists and is empty. It is called once for each test. */
  protected abstract ForeignFixture newStore();

  @BeforeEach
  final void openStore() {
    fixture = newStore();
    store = fixture.open();
  }

  @AfterEach
  final void closeStore() {
    // A test whose server is missing was skipped before it had one.
    if (fixture == null) {
      return;
    }
    try {
      store.close();
    } finally {
      fixture.close();
    }
  }

  @Test
  void scanGivesEachAdmittedRowAndChangesNothing() {
    assertThat(scan()).isEmpty();
    fixture.add(true, Arrays.asList("a", "a", "b", null));
    fixture.add(false, Arrays.asList("a", "c", null));

    assertThat(scan()).containsExactlyInAnyOrder("a", "a", "b", null);

    assertThat(fixture.ids(true)).containsExactlyInAnyOrder("a", "a", "b", null);
    assertThat(fixture.ids(false)).containsExactlyInAnyOrder("a", "c", null);
  }

  @Test
  void removeTakesEveryRowOfAnIdAndSparesOtherSources() {
    fixture.add(true, Arrays.asList("a", "a", "b", null));
    fixture.add(false, List.of("a"));

    store.remove(List.of("a", "never there"));
    store.remove(List.of("a"));
    store.remove(List.of());

    assertThat(fixture.ids(true)).containsExactlyInAnyOrder("b", null);
    assertThat(fixture.ids(false)).containsExactly("a");
  }

  @Test
  void idsAreComparedExactlyAndAreNeverSyntax() {
    List<String> left = new ArrayList<>(AWKWARD_IDS);
    fixture.add(true, List.copyOf(left));
    assertThat(scan()).containsExactlyInAnyOrderElementsOf(left);

    for (String id : AWKWARD_IDS) {
      store.remove(List.of(id));

      left.remove(id);
      assertThat(fixture.ids(true)).as("after %s", id).containsExactlyInAnyOrderElementsOf(left);
    }
  }

  @Test
  void veryLongRecordGoesWhole() {
    fixture.add(true, Collections.nCopies(1200, "long"));
    fixture.add(true, List.of("short"));

    store.remove(List.of("long"));

    assertThat(fixture.ids(true)).containsExactly("short");
  }

  @Test
  void scanPassesItsFirstPageAndAThousandIdsGoAtOnce() {
    List<String> ids = IntStream.range(0, 2500).mapToObj(i -> "d" + i).toList();
    fixture.add(true, List.copyOf(ids));
    assertThat(scan()).hasSameSizeAs(ids);
    assertThat(Set.copyOf(scan())).isEqualTo(Set.copyOf(ids));

    store.remove(ids.subList(0, 1000));

    assertThat(Set.copyOf(fixture.ids(true))).isEqualTo(Set.copyOf(ids.subList(1000, 2500)));
  }

  @Test
  void scanThatItsCallerEndsLeavesTheStoreUsable() {
    fixture.add(true, List.of("a", "b"));
    Problem stop = Problem.failed("The disk is full.", "Free some space.");

    assertThatThrownBy(
            () ->
                store.scan(
                    id -> {
                      throw stop;
                    }))
        .isSameAs(stop);

    store.remove(List.of("a"));
    assertThat(scan()).containsExactly("b");
  }

  @Test
  void missingStoreIsAProblemAndIsNotCreated() {
    fixture.lose();

    assertThatThrownBy(this::scan).isInstanceOf(Problem.class);

    assertThat(fixture.exists()).isFalse();
  }

  @Test
  void rowsHaveTheirIdTheirExactTextAndAKeyOfTheirOwn() {
    ForeignRowsFixture chunks = chunks();
    chunks.addChunks(true, AWKWARD_IDS.stream().map(id -> new Chunk(id, id + "\r\n", 1)).toList());
    chunks.addChunks(true, List.of(new Chunk(null, "no ID", 1)));
    chunks.addChunks(false, List.of(new Chunk("page", "another source's", 1)));
    List<String> before = chunks.dump();

    List<Row> rows = scanRows();

    assertThat(rows).hasSize(AWKWARD_IDS.size() + 1).extracting(Row::key).doesNotHaveDuplicates();
    assertThat(rows)
        .allSatisfy(
            row ->
                assertThat(row.text()).isEqualTo(row.id() == null ? "no ID" : row.id() + "\r\n"));
    assertThat(chunks.dump()).containsExactlyInAnyOrderElementsOf(before);

    List<SavedRow> saved = remove(rows);
    assertThat(chunks.dump()).hasSize(1);
    rows().restore(saved);
    assertThat(chunks.dump()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void metadataIsEqualForASecondRunAndDiffersForAnotherPage() {
    chunks().addChunks(true, List.of(new Chunk("a", "first", 1), new Chunk("a", "other", 2)));
    chunks().addChunks(true, List.of(new Chunk("a", "first", 1)));

    List<Row> first = withText("first");

    assertThat(first)
        .hasSize(2)
        .extracting(Row::metadata)
        .containsOnly(first.get(0).metadata())
        .doesNotContain(withText("other").get(0).metadata());
  }

  @Test
  void oneOfEqualRowsGoesAndComesBackOnce() {
    chunks().addChunks(true, Collections.nCopies(3, new Chunk("a", "same", 1)));
    chunks().addChunks(false, List.of(new Chunk("a", "same", 1)));
    List<String> before = chunks().dump();
    List<Row> copies = scanRows().subList(1, 3);

    List<SavedRow> saved = remove(copies);

    assertThat(saved)
        .extracting(SavedRow::key)
        .containsExactlyInAnyOrderElementsOf(copies.stream().map(Row::key).toList());
    assertThat(remove(copies)).isEmpty();
    assertThat(remove(List.of())).isEmpty();
    assertThat(chunks().dump()).hasSize(2);

    rows().restore(saved);
    rows().restore(saved);
    rows().restore(List.of());

    assertThat(chunks().dump()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void rowThatChangedSinceTheScanIsLeftAlone() {
    chunks()
        .addChunks(
            true,
            List.of(
                new Chunk("a", "one", 1), new Chunk("a", "two", 2), new Chunk("a", "three", 3)));
    List<Row> rows = scanRows();
    chunks().edit("one", new Chunk("a", "One", 1));
    chunks().edit("two", new Chunk("A", "two", 2));

    remove(rows);

    assertThat(scanRows()).extracting(Row::text).containsExactlyInAnyOrder("One", "two");
  }

  @Test
  void rowThatCouldNotBeSavedStays() {
    chunks().addChunks(true, List.of(new Chunk("a", "one", 1)));
    Problem stop = Problem.failed("The disk is full.", "Free some space.");

    assertThatThrownBy(
            () ->
                rows()
                    .remove(
                        scanRows(),
                        saved -> {
                          throw stop;
                        }))
        .isSameAs(stop);
    assertThatThrownBy(
            () ->
                rows()
                    .scan(
                        row -> {
                          throw stop;
                        }))
        .isSameAs(stop);

    assertThat(scanRows()).hasSize(1);
  }

  @Test
  void aThousandRowsGoAtOnceAndALaterProcessRestoresThem() {
    chunks()
        .addChunks(
            true,
            IntStream.range(0, 1100)
                .mapToObj(i -> new Chunk("d" + i / 3, "text " + i, i))
                .toList());
    Set<String> before = Set.copyOf(chunks().dump());

    List<SavedRow> saved = remove(scanRows().subList(0, 1000));

    assertThat(saved).hasSize(1000);
    assertThat(scanRows()).hasSize(100);
    try (ForeignStore later = fixture.open()) {
      later.rows().orElseThrow().restore(saved);
    }
    List<String> after = chunks().dump();
    assertThat(after).hasSize(1100);
    assertThat(Set.copyOf(after)).isEqualTo(before);
  }

  private ForeignRowsFixture chunks() {
    return fixture instanceof ForeignRowsFixture chunks
        ? chunks
        : abort("The fixture is no ForeignRowsFixture.");
  }

  private ForeignStore.Rows rows() {
    return store.rows().orElseThrow();
  }

  private List<Row> scanRows() {
    List<Row> rows = new ArrayList<>();
    rows().scan(rows::add);
    return rows;
  }

  private List<Row> withText(String text) {
    return scanRows().stream().filter(row -> text.equals(row.text())).toList();
  }

  private List<SavedRow> remove(List<Row> rows) {
    List<SavedRow> saved = new ArrayList<>();
    rows().remove(rows, saved::addAll);
    return saved;
  }

  private List<@Nullable String> scan() {
    List<@Nullable String> ids = new ArrayList<>();
    store.scan(ids::add);
    return ids;
  }
}
