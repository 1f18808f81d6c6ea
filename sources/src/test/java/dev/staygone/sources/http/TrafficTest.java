package dev.staygone.sources.http;

import static dev.staygone.sources.http.WikiSetup.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.testkit.SourceReader;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TrafficTest {
  @RegisterExtension final WikiSetup setup = new WikiSetup();
  private final FakeWiki wiki = setup.wiki;

  @Test
  void headersGoToTheSourceAndNothingGoesElsewhere() {
    try (FakeWiki other = FakeWiki.start(1)) {
      SourceReader reader =
          setup
              .set("headers", Map.of("Authorization", "Bearer hush\n", "accept", "text/json"))
              .reader();
      String elsewhere = other.url() + "/pages";

      for (String link :
          List.of(
              elsewhere,
              elsewhere.substring("http:".length()),
              wiki.url().replace("http:", "https:"))) {
        setup.always("{'items': [], 'next': '" + link + "'}");
        assertThatThrownBy(reader::list).hasMessageContaining("another host");
      }
      wiki.fault(call -> Reply.redirect(elsewhere + "/p0000"));
      assertThatThrownBy(reader::list).hasMessageContaining("redirect");
      assertThat(reader.fetch("p0000")).isInstanceOf(FetchAnswer.Unknown.class);

      assertThat(other.calls()).isEmpty();
      assertThat(wiki.calls())
          .hasSize(5)
          .allSatisfy(
              call ->
                  assertThat(call.headers())
                      .containsEntry("authorization", "Bearer hush")
                      .containsEntry("accept", "text/json"));
    }
  }

  @Test
  void retriesWhatMayPassAndNothingElse() {
    Set<String> failed = ConcurrentHashMap.newKeySet();
    wiki.fault(
        call ->
            failed.add(call.key())
                ? Reply.status(Integer.parseInt(call.key()))
                : json("{'body': ''}"));

    Map<String, FetchAnswer> answers =
        setup.set("retry.attempts", 3).reader().fetch(List.of("429", "503", "401", "403", "404"));

    assertThat(answers.get("429")).isInstanceOf(FetchAnswer.Present.class);
    assertThat(answers.get("503")).isInstanceOf(FetchAnswer.Present.class);
    assertThat(wiki.calls())
        .map(Call::key)
        .containsExactlyInAnyOrder("429", "429", "503", "503", "401", "403", "404");
  }

  @Test
  void keepsAsManyRequestsInFlightAsAllowedAndNoMore() {
    List<String> ids = setup.fill(12);
    CountDownLatch together = new CountDownLatch(4);
    AtomicInteger open = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    wiki.beforeReply(
        call -> {
          most.accumulateAndGet(open.incrementAndGet(), Math::max);
          together.countDown();
          together.await();
          open.decrementAndGet();
        });

    assertThat(setup.set("concurrency", 4).set("rate_limit", "200/s").reader().fetch(ids).values())
        .hasOnlyElementsOfType(FetchAnswer.Present.class);
    assertThat(most).hasValue(4);
  }

  @Test
  void listingsAndFetchesShareTheRateLimit() {
    List<String> ids = setup.fill(8);
    wiki.largestPage(2);
    SourceReader reader = setup.set("rate_limit", "25/s").reader();
    long start = System.nanoTime();

    reader.ids();
    reader.fetch(ids);

    List<Long> arrivals = wiki.calls().stream().map(Call::nanos).sorted().toList();
    assertThat(arrivals).hasSize(12);
    for (int n = 0; n < arrivals.size(); n++) {
      assertThat(arrivals.get(n) - start).isGreaterThanOrEqualTo(n * 40_800_000L);
    }
  }

  @Test
  void retryAfterHoldsBackOtherRequestsToo() {
    wiki.fault(call -> call.fetches("a") ? Reply.status(429).header("Retry-After", "0.4") : null);
    SourceReader reader = setup.reader();

    reader.fetch("a");
    reader.ids();

    assertThat(wiki.calls().get(1).nanos() - wiki.calls().get(0).nanos())
        .isGreaterThanOrEqualTo(400_000_000L);
  }

  @Test
  void aLongRetryAfterFailsAtOnceAndIsStillObeyed() {
    wiki.fault(call -> Reply.status(503).header("Retry-After", "9".repeat(30)));
    SourceReader reader = setup.set("retry.attempts", 5).reader();

    assertThat(reader.fetch("a")).isEqualTo(new FetchAnswer.Unknown("HTTP 503"));
    assertThatThrownBy(reader::list).hasMessageContaining("retry.max_wait");
    assertThat(wiki.calls()).hasSize(1);
  }

  @Test
  void aSourceThatIsDownIsNotAskedAboutEveryIdAndRecoversAtOnce() {
    List<String> ids = setup.fill(1000);
    wiki.fault(call -> Reply.status(503));
    SourceReader reader = setup.set("retry.attempts", 2).reader();

    assertThat(reader.fetch(ids).values()).hasOnlyElementsOfType(FetchAnswer.Unknown.class);
    assertThat(wiki.calls()).hasSizeLessThan(80);

    wiki.fault(call -> null);
    assertThat(reader.fetch(ids.subList(0, 50)).values())
        .hasOnlyElementsOfType(FetchAnswer.Present.class);
  }

  @Test
  void aRunOfBrokenRecordsDoesNotHideTheSoundOnes() {
    List<String> ids = setup.fill(300);
    Set<String> broken = Set.copyOf(ids.subList(0, 40));
    wiki.fault(call -> broken.contains(call.key()) ? Reply.status(500) : null);

    setup
        .reader()
        .fetch(ids)
        .forEach(
            (id, answer) ->
                assertThat(answer)
                    .isInstanceOf(
                        broken.contains(id)
                            ? FetchAnswer.Unknown.class
                            : FetchAnswer.Present.class));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void interruptionEndsAWait(boolean listing) {
    Thread caller = Thread.currentThread();
    wiki.beforeReply(
        call -> {
          caller.interrupt();
          new CountDownLatch(1).await();
        });
    SourceReader reader = setup.set("timeout", "1h").set("retry.attempts", 5).reader();

    assertThatThrownBy(listing ? reader::list : () -> reader.fetch("a"))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }
}
