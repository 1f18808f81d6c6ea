package dev.staygone.sources.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class PartsTest {
  private static final String BY_BUCKET = "/pages?bucket={bucket}&of={buckets}";
  private static final String BY_SPACE = "/pages?space={partition}";
  private static final Map<String, String> SPACES =
      Map.of("url", "/spaces", "items", "/items", "id", "/id", "next", "/next");

  @RegisterExtension final WikiSetup setup = new WikiSetup();
  private final FakeWiki wiki = setup.wiki;

  @ParameterizedTest
  @ValueSource(strings = {"next", "cursor", "offset", "total", "link"})
  void twentyFourBucketsHoldEachRecordOnce(String style) {
    List<String> ids = setup.fill(100);
    wiki.largestPage(2);
    Source.Partitions partitions = parts(setup.paging(style).set("list.url", BY_BUCKET));

    assertThat(partitions.names()).hasSize(24).startsWith("0/24").endsWith("23/24");
    assertThat(wiki.calls()).isEmpty();
    assertThat(partitions.names().stream().flatMap(part -> ids(partitions, part).stream()))
        .containsExactlyInAnyOrderElementsOf(ids);
  }

  @ParameterizedTest
  @ValueSource(strings = {"list.buckets", "reconcile.buckets"})
  void theCountIsASetting(String key) {
    Source.Partitions partitions =
        parts(setup.set("list.url", BY_BUCKET).set(key, 3).set("reconcile.every", "1h"));

    ids(partitions, "2/3");

    assertThat(partitions.names()).containsExactly("0/3", "1/3", "2/3");
    assertThat(wiki.calls().get(0).target()).hasToString("/pages?bucket=2&of=3");
  }

  @Test
  void aSourceThatCannotFilterIsListedWhole() {
    assertThat(setup.set("reconcile.buckets", 24).open().partitions()).isEmpty();
  }

  @Test
  void aFixedPartitionIsSentExactlyAndItsFailureSparesTheOthers() {
    String odd = "R&D / é+{partition}";
    setup.fill(3);
    wiki.move("p0000", odd);
    wiki.move("p0001", "007");
    Source.Partitions partitions =
        parts(
            setup.set("list.url", BY_SPACE).set("list.partitions", List.of(odd, "7", "007", "7")));

    assertThat(partitions.names()).containsExactly(odd, "7", "007");
    assertThatThrownBy(() -> ids(partitions, "7"))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("404");
    assertThat(ids(partitions, odd)).containsExactly("p0000");
    assertThat(ids(partitions, "007")).containsExactly("p0001");
  }

  @Test
  void listedPartitionsComeAndGoAndAMovedRecordIsPresent() {
    setup.fill(5).forEach(id -> wiki.move(id, "s" + id));
    wiki.largestPage(2);
    Source.Partitions partitions = parts(setup.set("list", FakeWiki.listBySpace()));
    assertThat(wiki.calls()).isEmpty();
    assertThat(partitions.names())
        .containsExactly("sp0000", "sp0001", "sp0002", "sp0003", "sp0004");

    wiki.remove("p0000", "p0001");
    wiki.move("p0002", "new");

    assertThat(partitions.names()).containsExactly("new", "sp0003", "sp0004");
    assertThat(ids(partitions, "new")).containsExactly("p0002");
    assertThat(setup.reader().fetch("p0002")).isInstanceOf(FetchAnswer.Present.class);
  }

  @Test
  void aFailedPageOfPartitionsIsAnErrorAndNeverFewerPartitions() {
    setup.fill(5).forEach(id -> wiki.move(id, "s" + id));
    wiki.largestPage(2);
    wiki.fault(call -> call.key().equals("1") ? Reply.status(503) : null);
    Source.Partitions partitions =
        parts(setup.set("list.url", BY_SPACE).set("list.partitions_from", SPACES));

    assertThatThrownBy(partitions::names)
        .hasMessage("Page 2 of the source's 'partitions_from' could not be read: HTTP 503.");
  }

  @Test
  void onlyItsOwnMarkLeavesAPartitionOut() {
    Map<String, Object> spaces = new HashMap<>(SPACES);
    spaces.put("gone_when", Map.of("/archived", true));
    setup.always("{'items': [{'id': 1, 'status': 'trashed'}, {'id': 2, 'archived': true}]}");
    setup.set("list.url", BY_SPACE);

    assertThat(parts(setup.set("list.partitions_from", SPACES)).names()).containsExactly("1", "2");
    assertThat(parts(setup.set("list.partitions_from", spaces)).names()).containsExactly("1");
  }

  @Test
  void tooManyPartitionsAreRefused() {
    List<?> items = IntStream.rangeClosed(0, 10_000).mapToObj(n -> Map.of("id", n)).toList();
    wiki.fault(call -> Reply.json(Map.of("items", items)));
    Source.Partitions partitions =
        parts(setup.set("list.url", BY_SPACE).set("list.partitions_from", SPACES));

    assertThatThrownBy(partitions::names).hasMessageContaining("more than 10000 partitions");
  }

  @Test
  void aCheckpointResumesOnlyItsOwnPart() {
    List<String> ids = setup.fill(8);
    // These two names have one hashCode.
    ids.forEach(id -> wiki.move(id, ids.indexOf(id) < 4 ? "Aa" : "BB"));
    wiki.largestPage(2);
    Source.Partitions partitions =
        parts(setup.paging("total").set("list.url", BY_SPACE).set("list.partitions_from", SPACES));
    String token = list(partitions, "Aa", null).checkpoints().keySet().iterator().next();

    assertThat(list(partitions, "Aa", token).versions()).containsOnlyKeys(ids.subList(2, 4));
    assertThat(list(partitions, "BB", token).versions()).containsOnlyKeys(ids.subList(4, 8));
  }

  @Test
  void partsListedSideBySideOverlapAndShareTheRateLimit() throws Exception {
    List<String> ids = setup.fill(40);
    wiki.largestPage(5);
    Source.Partitions partitions =
        parts(setup.set("list", FakeWiki.listByBucket(6)).set("rate_limit", "50/s"));
    // No reply leaves until every bucket's first request has arrived.
    CountDownLatch together = new CountDownLatch(6);
    wiki.beforeReply(
        call -> {
          together.countDown();
          together.await();
        });
    ExecutorService threads = Executors.newCachedThreadPool();
    long start = System.nanoTime();

    List<String> listed = new ArrayList<>();
    try {
      for (Future<Set<String>> part :
          partitions.names().stream()
              .map(name -> threads.submit(() -> ids(partitions, name)))
              .toList()) {
        listed.addAll(part.get());
      }
    } finally {
      threads.shutdownNow();
    }

    assertThat(listed).containsExactlyInAnyOrderElementsOf(ids);
    List<Long> arrivals = wiki.calls().stream().map(Call::nanos).sorted().toList();
    assertThat(arrivals).hasSizeGreaterThan(6);
    for (int n = 0; n < arrivals.size(); n++) {
      assertThat(arrivals.get(n) - start).isGreaterThanOrEqualTo(n * 20_000_000L);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "/pages, list.buckets, 24, list.buckets",
    "/pages, list.partitions, hush, list.partitions",
    "/pages?b={bucket}, list.partitions, hush, list.partitions",
    "/pages?b={bucket}, list.buckets, 0, list.buckets",
    "/pages?b={bucket}, reconcile.buckets, hush, reconcile.buckets",
    "/pages?of={buckets}, timeout, 1s, list.url",
    "/pages?s={partition}, timeout, 1s, list.url",
    "/pages?s={partition}, list.partitions, '', list.partitions",
    "/pages?s={partition}, list.partitions_from, hush, list.partitions_from",
    "/pages?s={partition}&b={bucket}, list.partitions, hush, list.url"
  })
  void aWrongSplitIsNamed(String url, String key, String value, String named) {
    ConfigTest.assertRefused(setup.set("list.url", url).set(key, value), named);
  }

  @Test
  void twoCountsMustAgree() {
    setup.set("list.url", BY_BUCKET).set("list.buckets", 12);

    assertThat(parts(setup.set("reconcile.buckets", 12)).names()).hasSize(12);
    ConfigTest.assertRefused(setup.set("reconcile.buckets", 24), "list.buckets");
  }

  private static Source.Partitions parts(WikiSetup setup) {
    return setup.open().partitions().orElseThrow();
  }

  private static Set<String> ids(Source.Partitions partitions, String part) {
    return list(partitions, part, null).versions().keySet();
  }

  private static SourceReader.Listed list(
      Source.Partitions partitions, String part, String resumeAt) {
    SourceReader.Listed listed = new SourceReader.Listed();
    partitions.list(part, resumeAt, listed);
    return listed;
  }
}
