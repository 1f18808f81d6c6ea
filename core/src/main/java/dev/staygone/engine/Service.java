package dev.staygone.engine;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.Window;
import dev.staygone.spi.internal.Cooldown;
import dev.staygone.sync.PullSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs sync, reconciliation, delivery, purges and pages unattended, each source, sink and pager in
 * lanes of its own.
 */
public final class Service implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration CHECK_STORE_EVERY = Duration.ofMinutes(1);
  private static final Duration LONGEST_REST = Duration.ofMinutes(1);

  /** The window clock finds the end of a ledger's outage for every lane. */
  private static final Duration LONGEST_REST_OF_CLOCK = Duration.ofSeconds(2);

  private static final Duration LONGEST_STOP = Duration.ofSeconds(10);

  /**
   * Long enough that a caller usually finds its own write, and short enough that a slow sink stalls
   * no one.
   */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  private final Engine engine;
  private final List<PollingJob> lanes = new ArrayList<>();
  private final List<PollingJob> urgent = new ArrayList<>();
  private final List<PollingJob> content = new ArrayList<>();
  private final List<PollingJob> pages = new ArrayList<>();
  private final Log log;

  private final Duration longestRest;

  /** Takes lines that hold no record's ID or content. */
  public interface Log {
    void info(String line);

    void warn(String line);
  }

  /** A sign of life for an outside monitor, which alarms when it stops. */
  public record Heartbeat(Duration every, Runnable send) {}

  /** With no lanes yet. */
  public Service(Engine engine, Log log) {
    this.engine = engine;
    this.log = log;
    this.longestRest =
        Collections.min(
            List.of(
                LONGEST_REST, Window.shortest(engine.sources().windows().values()).dividedBy(4)));
  }

  /** With the lanes of every source, sink and pager. */
  public Service(Engine engine, @Nullable Heartbeat heartbeat, Log log) {
    this(engine, log);
    engine.sources().withDeparted().forEach(source -> follow(source, true));
    engine.delivery().sinks().forEach(this::deliverTo);
    watch(heartbeat);
  }

  /** Adds the window clock, its pages and the heartbeat. */
  public void watch(@Nullable Heartbeat heartbeat) {
    WindowJobs jobs = new WindowJobs(engine, () -> lanes.forEach(PollingJob::retry));
    PollingJob readings =
        new PollingJob("the window clock", POLL, LONGEST_REST_OF_CLOCK, jobs::read, log);
    lanes.add(readings);
    Map<String, PollingJob> pagers = new LinkedHashMap<>();
    for (String pager : engine.alertSender().pagers()) {
      pagers.put(pager, add("pager " + pager, () -> jobs.page(pager)));
      add("the ledger's alarm to " + pager, () -> jobs.soundAlarm(pager));
    }
    pages.addAll(pagers.values());
    add("the check for a stall", () -> jobs.checkForStall(readings, pagers));
    if (heartbeat != null) {
      add("the heartbeat", () -> jobs.beat(heartbeat));
    }
  }

  void follow(RegisteredSource source, boolean withPasses) {
    SourceJobs jobs = new SourceJobs(engine, source, this::hurry, log);
    add("sync of " + source.name(), jobs::readChanges);
    if (source instanceof RegisteredSource.Pulled pulled) {
      FeedJob feed = new FeedJob(engine, pulled, this::hurry, log);
      PullSettings.FeedSettings settings = pulled.pull().feedSettings();
      if (settings != null) {
        lanes.add(
            new PollingJob(
                    "feed of " + source.name(),
                    Collections.min(List.of(POLL, settings.every())),
                    longestRest,
                    feed::read,
                    log)
                .keepingPace());
      }
      if (pulled.pull().source().trash().isPresent()) {
        add("trash of " + source.name(), jobs::readTrash);
      }
      if (withPasses) {
        add(
            "reconciliation of " + source.name(),
            () -> {
              if (!feed.goesFirst()) {
                jobs.reconcile();
              }
            });
      }
      if (pulled.pull().probeEvery() != null) {
        add("rotation of " + source.name(), jobs::rotate);
      }
    }
  }

  public void deliverTo(RegisteredSink to) {
    urgent.add(
        add("deletion from " + to.name(), () -> engine.delivery().deliverer(to).deliverUrgent()));
    Cooldown checks = new Cooldown();
    content.add(
        add(
            "delivery to " + to.name(),
            () -> {
              Instant now = engine.ledger().now();
              boolean check = checks.isOver(now);
              engine.delivery().deliverer(to).inShortWrites().deliverAll(check);
              if (check) {
                checks.start(now, CHECK_STORE_EVERY);
              }
            }));
  }

  /** Adds a job that finds out for itself what is due. Call it before {@link #start}. */
  public void addJob(String name, Runnable step) {
    add(name, step);
  }

  /** Whether it could stop now and lose next to nothing. */
  public boolean isAtRest() {
    return lanes.stream().noneMatch(job -> job.isBusyFor(LONGEST_WAIT));
  }

  private PollingJob add(String name, Runnable step) {
    PollingJob job = new PollingJob(name, POLL, longestRest, step, log);
    lanes.add(job);
    return job;
  }

  /** Leaves an operation's deliveries and alerts to this service's jobs. */
  public DeliveryMode deliveryMode() {
    return new InJobs();
  }

  public void start() {
    lanes.forEach(PollingJob::start);
  }

  /**
   * Runs every lane's step once on this thread, in place of {@link #start}, for a caller that owns
   * the clock.
   */
  public void step() {
    lanes.forEach(PollingJob::step);
  }

  /**
   * Content waits for its next poll, since a commit for each page of a busy feed would crowd
   * deletions out.
   */
  private void hurry() {
    Stream.of(urgent, pages).flatMap(List::stream).forEach(PollingJob::nudge);
  }

  private static CompletableFuture<Void> wake(List<PollingJob> some) {
    return CompletableFuture.allOf(
        some.stream().map(PollingJob::wake).toArray(CompletableFuture[]::new));
  }

  /** Stops between two steps. A listing keeps its checkpoint, and the outbox its keys. */
  @Override
  public void close() {
    lanes.forEach(PollingJob::stop);
    long end = System.nanoTime() + LONGEST_STOP.toNanos();
    try {
      for (PollingJob job : lanes) {
        job.join(Duration.ofNanos(end - System.nanoTime()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class InJobs implements DeliveryMode {
    @Override
    public Delivery.Report afterDeletions() {
      return await(urgent);
    }

    @Override
    public Delivery.Report afterChanges() {
      return await(content);
    }

    @Override
    public void checkAlerts() {
      hurry();
    }

    private Delivery.Report await(List<PollingJob> some) {
      wake(some).completeOnTimeout(null, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS).join();
      return Delivery.Report.NOTHING;
    }
  }
}
