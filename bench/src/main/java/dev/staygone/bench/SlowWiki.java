package dev.staygone.bench;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.staygone.app.cli.ProcessContext;
import dev.staygone.app.config.Config;
import dev.staygone.app.json.Json;
import dev.staygone.app.operations.Installation;
import dev.staygone.engine.Engine;
import dev.staygone.fixtures.wiki.Call;
import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.FetchResult;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.RecordFetcher;
import dev.staygone.work.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A distant source with buckets and a rate limit, and an installation that has mirrored it. */
final class SlowWiki implements AutoCloseable {
  static final int REQUESTS_A_SECOND = 10;

  private static final Duration LATENCY = Duration.ofMillis(250);
  private static final int BUCKETS = 24;
  private static final int PAGE = 50;
  private static final int CANARIES = 5;

  private final FakeWiki wiki;
  private final Path folder;
  private final int deletionsInPass;
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger mostInFlight = new AtomicInteger();

  private SlowWiki(Path folder, int records) {
    this.wiki = FakeWiki.start(records);
    this.wiki.largestPage(PAGE);
    this.folder = folder;
    this.deletionsInPass = records / 1000;
  }

  /**
   * What the source saw of one pass.
   *
   * @param busiestSecond the most requests that arrived within any one second
   */
  record Traffic(int requests, int busiestSecond, int mostInFlight) {}

  /** A quarter of the rows, which at the default makes a pass of about 1,000 requests. */
  static int records(Setup setup) {
    return Math.max(1, setup.rows() / 4);
  }

  /** Leaves a config in the folder, with a pushed source {@code catalog} and these tokens. */
  static SlowWiki mirroredIn(Path folder, int records, Map<String, ?> tokens) {
    SlowWiki slow = new SlowWiki(folder, records);
    try {
      slow.configure(Map.of(), tokens);
      slow.load();
      slow.command("sync");
      slow.configure(Map.of("rate_limit", REQUESTS_A_SECOND + "/s"), tokens);
      slow.wiki.beforeReply(slow::delay);
      return slow;
    } catch (RuntimeException e) {
      slow.close();
      throw e;
    }
  }

  private void configure(Map<String, ?> limit, Map<String, ?> tokens) {
    Map<String, Object> source = wiki.source();
    source.remove("changes");
    source.put("list", FakeWiki.listByBucket(BUCKETS));
    source.putAll(limit);
    Map<String, ?> sources = Map.of("wiki", source, "catalog", Map.of("type", "push"));
    try {
      Files.writeString(
          folder.resolve("staygone.yaml"), Json.text(Map.of("sources", sources, "tokens", tokens)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the ledger each record at its listed version, which saves a request for every one. */
  private void load() {
    Clock clock = Clock.systemUTC();
    Config config = Config.read(folder.resolve("staygone.yaml"), Map.of(), clock);
    try (Installation installation = Installation.open(config, clock, Progress.NONE, none -> {})) {
      Engine engine = installation.engine();
      PullRun run =
          ((RegisteredSource.Pulled) engine.sources().named("wiki")).run(engine.workspace());
      RecordFetcher fetcher = new RecordFetcher(run, "bench");
      long number = run.ledger().write(WriteTransaction::nextSequence);
      for (String id : wiki.ids()) {
        FetchRequest request = new FetchRequest(run.ledger().keyOf(id), id, SourceVersion.NONE);
        FetchAnswer answer =
            new FetchAnswer.Present(RecordContent.ofText("page " + id), Readers.EVERYONE, "1");
        fetcher.admit(FetchResult.of(run.ledger(), request, number, answer));
      }
      fetcher.finish();
    }
  }

  private void delay(Call call) throws InterruptedException {
    mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    try {
      TimeUnit.NANOSECONDS.sleep(call.nanos() + LATENCY.toNanos() - System.nanoTime());
    } finally {
      inFlight.decrementAndGet();
    }
  }

  /** Runs a command on the wiki in this process, and returns its report. */
  JsonNode command(String name) {
    StringWriter out = new StringWriter();
    PrintWriter printer = new PrintWriter(out);
    ProcessContext context =
        new ProcessContext(
            folder,
            Map.of(),
            Clock.systemUTC(),
            printer,
            new PrintWriter(new StringWriter()),
            Progress.NONE);
    if (dev.staygone.app.cli.Main.run(context, name, "wiki", "--json") != 0) {
      throw new IllegalStateException(name + " failed: " + out);
    }
    try {
      return Json.MAPPER.readTree(out.toString());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes 0.1% of the records, and returns the fewest requests with which a pass finds them. */
  long preparePass() {
    wiki.remove(wiki.ids().subList(0, deletionsInPass).toArray(String[]::new));
    wiki.forgetCalls();
    mostInFlight.set(0);
    Map<Integer, Long> sizes =
        wiki.ids().stream().collect(groupingBy(id -> FakeWiki.bucket(id, BUCKETS), counting()));
    long laterPages = sizes.values().stream().mapToLong(size -> (size - 1) / PAGE).sum();
    return BUCKETS + laterPages + (deletionsInPass == 0 ? 0 : deletionsInPass + CANARIES);
  }

  /** Throws unless the pass listed every record, and deleted as many as were gone. */
  Traffic checkPass(JsonNode report) {
    JsonNode run = report.at("/sources/wiki");
    if (!run.path("status").asText().equals("ok")
        || run.path("deleted").asInt() != deletionsInPass
        || run.at("/reconcile/listed").asInt() != wiki.ids().size()) {
      throw new IllegalStateException("the pass did not do its work: " + report);
    }
    long[] arrivals = wiki.calls().stream().mapToLong(Call::nanos).sorted().toArray();
    return new Traffic(arrivals.length, busiestSecond(arrivals), mostInFlight.get());
  }

  /** The times are nanoseconds, in order. */
  static int busiestSecond(long... arrivals) {
    int most = 0;
    int first = 0;
    for (int last = 0; last < arrivals.length; last++) {
      while (arrivals[last] - arrivals[first] >= TimeUnit.SECONDS.toNanos(1)) {
        first++;
      }
      most = Math.max(most, last - first + 1);
    }
    return most;
  }

  @Override
  public void close() {
    wiki.close();
  }
}
