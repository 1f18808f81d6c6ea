package dev.staygone.sources.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.spi.Feed;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EventsTest {
  @RegisterExtension final WikiSetup setup = new WikiSetup();

  private String start() {
    return setup.open().feed().orElseThrow().start().orElseThrow();
  }

  @Test
  void aTimeComesFromTheServersClockAndOverlaps() {
    setup.set("feed", FakeWiki.feedByTime()).at(Instant.now().plus(Duration.ofHours(3)));
    String start = start();
    setup.wiki.put("late-commit", "text", Instant.now().minus(Duration.ofMinutes(2)));
    setup.wiki.put("old", "text", Instant.now().minus(Duration.ofMinutes(20)));
    setup.wiki.remove("removed");

    assertThat(setup.reader().feed(start).events())
        .containsExactly(new Source.Event("late-commit", null), new Source.Event("removed", null));
  }

  @Test
  void aTimeBeyondTheRetentionHasExpired() {
    setup.set("feed", FakeWiki.feedByTime());
    String start = start();

    assertThat(setup.at(Instant.now().plus(Duration.ofDays(29))).reader().feed(start).end())
        .isEqualTo(Feed.End.DRAINED);
    assertThat(setup.at(Instant.now().plus(Duration.ofDays(31))).reader().feed(start).end())
        .isEqualTo(Feed.End.EXPIRED);
  }

  @Test
  void aTimeThatEitherClockHasSteppedBackFromHasExpired() {
    setup.set("feed", FakeWiki.feedByTime());
    String start = start();
    Instant tomorrow = Instant.now().plus(Duration.ofDays(1));

    assertThat(setup.at(Instant.now().minus(Duration.ofDays(1))).reader().feed(start).end())
        .isEqualTo(Feed.End.EXPIRED);
    assertThat(setup.at(tomorrow).reader().feed("time " + tomorrow).end())
        .isEqualTo(Feed.End.EXPIRED);
  }

  @Test
  void aPositionOfTheOtherKindHasExpired() {
    setup.set("feed", FakeWiki.feedByTime());
    String time = start();

    assertThat(setup.set("feed", FakeWiki.feedByToken()).reader().feed(time).end())
        .isEqualTo(Feed.End.EXPIRED);
  }

  @Test
  void onlyTheConfiguredStatusIsAnExpiry() {
    setup.set("feed", FakeWiki.feedByToken()).set("feed.expired_status", 400);
    String start = start();

    setup.wiki.fault(call -> Reply.status(400));
    assertThat(setup.reader().feed(start).end()).isEqualTo(Feed.End.EXPIRED);
    setup.wiki.fault(call -> Reply.status(410));
    assertThatThrownBy(() -> setup.reader().feed(start))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("HTTP 410");
  }

  @Test
  void aLastPageWithNoTokenIsAnError() {
    setup.set("feed", FakeWiki.feedByToken());
    String start = start();
    setup.always("{'items': []}");

    assertThatThrownBy(() -> setup.reader().feed(start))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("no token where 'position' points");
  }

  @Test
  void aPlain403RefusesTheFeedAndAQuotaIsAnOutage() {
    Feed feed = setup.set("feed", FakeWiki.feedByToken()).open().feed().orElseThrow();

    setup.wiki.fault(call -> Reply.of(403, "{}"));
    assertThat(feed.start()).isEmpty();
    setup.wiki.fault(call -> Reply.of(403, "{\"error\": \"quota exceeded\"}"));
    assertThatThrownBy(feed::start).isInstanceOf(Problem.class).hasMessageContaining("quota");
  }

  @Test
  void aTokenNeedsBothItsKeys() {
    setup.set("feed", FakeWiki.feedByToken()).set("feed.start", null);
    assertThatThrownBy(setup::open).hasMessageContaining("sources.wiki.feed.start");

    setup.set("feed", FakeWiki.feedByToken()).set("feed.position", null);
    assertThatThrownBy(setup::open).hasMessageContaining("sources.wiki.feed.position");
  }
}
