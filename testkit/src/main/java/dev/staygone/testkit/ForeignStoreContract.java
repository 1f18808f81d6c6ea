package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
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

  private List<@Nullable String> scan() {
    List<@Nullable String> ids = new ArrayList<>();
    store.scan(ids::add);
    return ids;
  }
}
