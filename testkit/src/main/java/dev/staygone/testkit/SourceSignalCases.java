package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.Feed;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** A source's own signals of deletion: its feed and its trash. */
abstract class SourceSignalCases extends SourceCases {
  SourceSignalCases(Callable<SourceFixture> fixtures) {
    super(fixtures);
  }

  @Test
  final void feedNamesEachCreationEditAndRemoval() throws Exception {
    assertThat(source.feed().isPresent()).isEqualTo(offers(SourceFixture.Capability.FEED));
    if (offers(SourceFixture.Capability.FEED)) {
      assertThat(source.feed().orElseThrow().interval()).isPositive();
      assertThat(source.feed().orElseThrow().misses()).isNotBlank();
      String start = startFeed();
      List<String> ids = putMany();
      SourceReader.Fed first = reader.feed(start);
      assertThat(first.end()).isEqualTo(Feed.End.DRAINED);
      assertThat(first.events()).map(Source.Event::id).containsAll(ids);

      fixture.put(ids.get(3), "edited");
      fixture.remove(ids.get(4));
      SourceReader.Fed second = reader.feed(first.position());

      assertThat(second.end()).isEqualTo(Feed.End.DRAINED);
      // With the version that the ledger has, either event would be skipped.
      assertThat(second.events())
          .containsAnyOf(
              new Source.Event(ids.get(3), null),
              new Source.Event(ids.get(3), reader.present(ids.get(3)).version()))
          .contains(new Source.Event(ids.get(4), null));
    }
  }

  @Test
  final void feedRepeatsWhatWasNeverCommitted() throws Exception {
    if (offers(SourceFixture.Capability.FEED)) {
      String start = startFeed();
      fixture.put("private-id", "text");
      RuntimeException thrown = Problem.failed("The ledger is full.", "Free some space.");
      FailingCallback callback = new FailingCallback(thrown);

      callback.passesThrough(() -> source.feed().orElseThrow().read(start, callback));

      SourceReader.Fed again = reader.feed(start);
      assertThat(again.events()).map(Source.Event::id).contains("private-id");
      assertThat(again.position()).doesNotContain("private-id");
    }
  }

  @Test
  final void feedSaysWhenItsPositionIsLost() throws Exception {
    if (offers(SourceFixture.Capability.FEED)) {
      String lost = startFeed();
      fixture.put("before", "text");

      fixture.expireFeed();

      assertThat(reader.feed(lost).end()).isEqualTo(Feed.End.EXPIRED);
      String fresh = startFeed();
      fixture.put("after", "text");
      SourceReader.Fed resumed = reader.feed(fresh);
      assertThat(resumed.end()).isEqualTo(Feed.End.DRAINED);
      assertThat(resumed.events()).map(Source.Event::id).contains("after");
    }
  }

  @Test
  final void outageOfAFeedIsNoExpiryAndLosesNothing() throws Exception {
    if (offers(SourceFixture.Capability.FEED)) {
      String start = startFeed();
      fixture.put("waiting", "text");

      fixture.reachable(false);
      assertThatThrownBy(() -> reader.feed(start)).isInstanceOf(Problem.class);
      fixture.reachable(true);

      assertThat(reader.feed(start).events()).map(Source.Event::id).contains("waiting");
    }
  }

  @Test
  final void trashListsWhatWasRemovedAndNothingLive() throws Exception {
    assertThat(source.trash().isPresent()).isEqualTo(offers(SourceFixture.Capability.TRASH));
    if (offers(SourceFixture.Capability.TRASH)) {
      List<String> removed = putMany().subList(0, 15);
      assertThat(reader.trash()).isEmpty();
      for (String id : removed) {
        fixture.remove(id);
      }

      assertThat(reader.trash()).containsExactlyInAnyOrderElementsOf(removed);

      FailingCallback callback =
          new FailingCallback(Problem.failed("The ledger is full.", "Free some space."));
      callback.passesThrough(() -> source.trash().orElseThrow().list(page -> callback.fail()));
      fixture.reachable(false);
      assertThatThrownBy(reader::trash).isInstanceOf(Problem.class);
      fixture.reachable(true);
    }
  }

  private String startFeed() {
    return source.feed().orElseThrow().start().orElseThrow();
  }
}
