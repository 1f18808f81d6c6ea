package dev.staygone.testkit;

import static dev.staygone.testkit.SourceFixture.Capability.BULK_READ;
import static dev.staygone.testkit.SourceFixture.Capability.CHANGE_LIST;
import static dev.staygone.testkit.SourceFixture.Capability.CHECKPOINTS;
import static dev.staygone.testkit.SourceFixture.Capability.LISTED_VERSIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Listings, fetches and the change list agree with what the source holds. */
abstract class SourceReadCases extends SourceCases {
  SourceReadCases(Callable<SourceFixture> fixtures) {
    super(fixtures);
  }

  @Test
  final void emptySourceListsNothing() {
    assertThat(reader.ids()).isEmpty();
  }

  @Test
  final void identityComesFromTheConfigAlone() throws Exception {
    Source.Identity identity = source.identity();
    assertThat(identity.location()).isNotBlank();

    fixture.put("first", "text");
    assertThat(reader.ids()).hasSize(1);
    assertThat(source.identity()).isEqualTo(identity);

    fixture.reachable(false);
    assertThat(source.identity()).isEqualTo(identity);
    fixture.reachable(true);
  }

  @Test
  final void listsAndFetchesEveryRecord() throws Exception {
    List<String> ids = putMany();

    assertThat(reader.ids()).containsExactlyInAnyOrderElementsOf(ids);
    reader.fetch(ids).forEach((id, answer) -> assertHolds(answer, "about " + id));
  }

  @Test
  final void versionMovesWithAnEditAndOnlyThen() throws Exception {
    fixture.put("edited", "first");
    fixture.put("still", "same");
    Map<String, @Nullable String> before = reader.list().versions();
    FetchAnswer.Present first = reader.present("edited");
    assertThat(reader.list().versions()).isEqualTo(before);

    fixture.put("edited", "the second");

    Map<String, @Nullable String> after = reader.list().versions();
    FetchAnswer.Present second = reader.present("edited");
    assertHolds(second, "the second");
    assertThat(after.get("still")).isEqualTo(before.get("still"));
    if (first.version() != null) {
      assertThat(second.version()).isNotEqualTo(first.version());
    }
    if (offers(LISTED_VERSIONS)) {
      assertThat(before.get("edited")).isNotNull().isEqualTo(first.version());
      assertThat(after.get("edited")).isNotNull().isEqualTo(second.version());
    } else {
      assertThat(after.values()).containsOnlyNulls();
    }
    if (source.traits().orderedVersions() && String.valueOf(first.version()).matches("\\d+")) {
      assertThat(Long.valueOf(second.version())).isGreaterThan(Long.valueOf(first.version()));
    }
  }

  @Test
  final void idsStayExact() throws Exception {
    List<String> ids = new ArrayList<>(List.of("007", "7", "1e3", "1000", "null", "Case"));
    ids.addAll(List.of("a b", "a+b", "a%20b", " lead", "lead", "lead ", "deep/er/down"));
    ids.addAll(List.of("größe", "日本語", "🗑", "a?b=c&d#e", "a,b;c", "say \"hi\"", "it's"));
    if (fixture.keepsCasesApart()) {
      ids.add("case");
    }
    for (int i = 0; i < ids.size(); i++) {
      fixture.put(ids.get(i), "body " + i + " end");
    }

    assertThat(reader.ids()).containsExactlyInAnyOrderElementsOf(ids);
    Map<String, FetchAnswer> answers = reader.fetch(ids);
    for (int i = 0; i < ids.size(); i++) {
      assertHolds(answers.get(ids.get(i)), "body " + i + " end");
    }
    assertThat(reader.fetch(List.of("CASE", "07", "a  b", "  lead", "grösse")).values())
        .containsOnly(FetchAnswer.GONE);
  }

  @Test
  final void onlyWhatIsGoneIsGone() throws Exception {
    fixture.put("handbook", "one");
    fixture.put("handbook-2", "two");
    assertThat(reader.ids()).hasSize(2);

    fixture.remove("handbook");

    Map<String, FetchAnswer> answers = reader.fetch(List.of("handbook", "handbook-2", "never"));
    assertThat(answers.get("handbook")).isIn(FetchAnswer.GONE, FetchAnswer.TRASHED);
    assertThat(answers).containsEntry("never", FetchAnswer.GONE);
    assertHolds(answers.get("handbook-2"), "two");
    assertThat(reader.ids()).containsExactly("handbook-2");
  }

  @Test
  final void fetchAsksNowAndNotTheLastListing() throws Exception {
    fixture.put("back", "before");
    fixture.put("other", "stays");
    fixture.remove("back");
    assertThat(reader.ids()).containsExactly("other");
    assertThat(reader.fetch("back")).isIn(FetchAnswer.GONE, FetchAnswer.TRASHED);

    fixture.put("back", "afterwards");

    assertHolds(reader.fetch("back"), "afterwards");
  }

  @Test
  final void outageFailsEveryReadAndProvesNothing() throws Exception {
    fixture.put("private-id", "private text");
    assertThat(reader.ids()).hasSize(1);

    fixture.reachable(false);

    assertThatThrownBy(reader::list).isInstanceOf(Problem.class);
    assertThat(reader.fetch(List.of("private-id", "never")).values())
        .allSatisfy(
            answer ->
                assertThat(answer)
                    .isInstanceOfSatisfying(
                        FetchAnswer.Unknown.class,
                        it -> assertThat(it.reason()).isNotBlank().doesNotContain("private-id")));
    if (offers(CHANGE_LIST)) {
      assertThatThrownBy(() -> reader.changes(null, new ArrayList<>())).isInstanceOf(Problem.class);
    }
    if (offers(BULK_READ)) {
      assertThatThrownBy(reader::readAll).isInstanceOf(Problem.class);
    }

    fixture.reachable(true);

    assertThat(reader.ids()).containsExactly("private-id");
    assertHolds(reader.fetch("private-id"), "private text");
  }

  @Test
  final void whatACallbackThrowsPassesThroughUnchanged() throws Exception {
    List<String> ids = putMany();
    List<String> batch = ids.subList(0, Math.min(ids.size(), source.traits().batchSize()));
    // These are the kinds that a source is tempted to catch as its own.
    for (RuntimeException thrown :
        List.of(
            Problem.failed("The ledger is full.", "Free some space."),
            new UncheckedIOException(new IOException("full")),
            new IllegalArgumentException("stop"))) {
      FailingCallback callback = new FailingCallback(thrown);
      callback.passesThrough(() -> source.list(null, callback));
      callback.passesThrough(() -> source.fetch(batch, (id, answer) -> callback.fail()));
      callback.passesThrough(() -> source.fetch(List.of("never"), (id, answer) -> callback.fail()));
      source
          .changeList()
          .ifPresent(it -> callback.passesThrough(() -> it.read(null, page -> callback.fail())));
      source
          .bulkRead()
          .ifPresent(it -> callback.passesThrough(() -> it.readAll((id, one) -> callback.fail())));
    }
    assertThat(reader.ids()).containsExactlyInAnyOrderElementsOf(ids);
  }

  @Test
  final void servesSeveralThreadsAtOnce() throws Exception {
    List<String> ids = putMany();
    Callable<Set<String>> job =
        () -> {
          reader.fetch(ids).forEach((id, answer) -> assertHolds(answer, "about " + id));
          return reader.ids();
        };
    ExecutorService threads = Executors.newFixedThreadPool(3);
    try {
      for (Future<Set<String>> listed : threads.invokeAll(List.of(job, job, job))) {
        assertThat(listed.get()).containsExactlyInAnyOrderElementsOf(ids);
      }
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  final void resumingAtAnyCheckpointSkipsNothing() throws Exception {
    List<String> ids = putMany();

    Map<String, Set<String>> checkpoints = reader.list().checkpoints();

    assertThat(!checkpoints.isEmpty()).as("gives checkpoints").isEqualTo(offers(CHECKPOINTS));
    checkpoints.forEach(
        (token, before) -> {
          Set<String> all = new HashSet<>(reader.list(token).versions().keySet());
          if (!before.isEmpty()) {
            assertThat(all).as("a resumed listing").hasSizeLessThan(ids.size());
          }
          all.addAll(before);
          assertThat(all).containsExactlyInAnyOrderElementsOf(ids);
        });
  }

  @Test
  final void changeListNamesEverythingAndThenEachChange() throws Exception {
    assertThat(source.changeList().isPresent()).isEqualTo(offers(CHANGE_LIST));
    if (offers(CHANGE_LIST)) {
      List<String> ids = putMany();
      List<Source.Event> events = new ArrayList<>();
      String cursor = reader.changes(null, events);
      assertThat(events).map(Source.Event::id).hasSameElementsAs(ids);

      fixture.put(ids.get(3), "edited");
      fixture.put("new", "created");
      events.clear();
      reader.changes(cursor, events);

      // An event with a stale version would let the engine skip the edit.
      for (String id : List.of(ids.get(3), "new")) {
        assertThat(events)
            .containsAnyOf(
                new Source.Event(id, null), new Source.Event(id, reader.present(id).version()));
      }
    }
  }

  @Test
  final void bulkReadAgreesWithFetch() throws Exception {
    assertThat(source.bulkRead().isPresent()).isEqualTo(offers(BULK_READ));
    if (offers(BULK_READ)) {
      List<String> ids = new ArrayList<>(putMany());
      fixture.remove(ids.remove(3));

      assertThat(reader.readAll()).usingRecursiveComparison().isEqualTo(reader.fetch(ids));
    }
  }

  @Test
  final void theIdThatDoctorProbesIsGone() throws Exception {
    fixture.put("other", "text");

    assertThat(reader.fetch(source.absentId())).isEqualTo(FetchAnswer.GONE);
  }
}
