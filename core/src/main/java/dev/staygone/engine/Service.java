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
  private static final Duration PURGE_EVERY = Duration.ofMinutes(1);
  private static final Duration CHECK_STORE_EVERY = Duration.ofMinutes(1);
  private static final Duration MAX_BACKOFF = Duration.ofMinutes(1);

  /** The window clock finds the end of a ledger's outage for every lane. */
  private static final Duration MAX_MONITOR_BACKOFF = Duration.ofSeconds(2);

  private static final Duration LONGEST_STOP = Duration.ofSeconds(10);

  /**
   * Long enough that a caller usually finds its own write, and short enough that a slow sink stalls
   * no one.
   */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  private final Engine engine;
  private final List<PollingJob> jobs = new ArrayList<>();
  private final List<PollingJob> deletionJobs = new ArrayList<>();
  private final List<PollingJob> contentJobs = new ArrayList<>();
  private final List<PollingJob> alertJobs = new ArrayList<>();
  private final Log log;

  private final Duration maxBackoff;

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
    this.maxBackoff =
        Collections.min(
            List.of(
                MAX_BACKOFF, Window.shortest(engine.sources().windows().values()).dividedBy(4)));
  }

  /** With the lanes of every source, sink and pager. */
  public Service(Engine engine, @Nullable Heartbeat heartbeat, Log log) {
    this(engine, log);
    engine.sources().withDeparted().forEach(source -> addSource(source, true));
    engine.delivery().sinks().forEach(this::addSink);
    addMonitoring(heartbeat);
  }

  /** Adds the window clock, its pages and the heartbeat. */
  public void addMonitoring(@Nullable Heartbeat heartbeat) {
    WindowJobs windows = new WindowJobs(engine, () -> jobs.forEach(PollingJob::retry));
    PollingJob readings =
        new PollingJob("the window clock", POLL, MAX_MONITOR_BACKOFF, windows::checkWindows, log);
    jobs.add(readings);
    Map<String, PollingJob> pagers = new LinkedHashMap<>();
    for (String pager : engine.alertSender().pagers()) {
      pagers.put(pager, add("pager " + pager, () -> windows.sendAlerts(pager)));
      add("the ledger's alarm to " + pager, () -> windows.sendOutageAlert(pager));
    }
    alertJobs.addAll(pagers.values());
    add("the check for a stall", () -> windows.checkForStall(readings, pagers));
    if (heartbeat != null) {
      add("the heartbeat", () -> windows.sendHeartbeat(heartbeat));
    }
  }

  void addSource(RegisteredSource source, boolean withPasses) {
    if (source instanceof RegisteredSource.Pulled pulled) {
      addPulledSource(pulled, withPasses);
    } else {
      addSync(source, Collections.min(List.of(PURGE_EVERY, source.window().responseTime())));
    }
  }

  private SyncJob addSync(RegisteredSource source, Duration interval) {
    SyncJob sync = new SyncJob(engine, source, interval, this::wakeUrgentJobs, log);
    add("sync of " + source.name(), sync::runIfDue);
    return sync;
  }

  private void addPulledSource(RegisteredSource.Pulled source, boolean withPasses) {
    DeletionJobs deletions = new DeletionJobs(source, addSync(source, source.syncEvery()));
    FeedJob feed = new FeedJob(engine, source, this::wakeUrgentJobs, log);
    PullSettings.FeedSettings settings = source.pull().feedSettings();
    if (settings != null) {
      jobs.add(
          new PollingJob(
                  "feed of " + source.name(),
                  Collections.min(List.of(POLL, settings.every())),
                  maxBackoff,
                  feed::read,
                  log)
              .atFixedRate());
    }
    if (source.pull().source().trash().isPresent()) {
      add("trash of " + source.name(), deletions::readTrash);
    }
    if (withPasses) {
      add(
          "reconciliation of " + source.name(),
          () -> {
            if (!feed.shouldDelayPass()) {
              deletions.reconcile();
            }
          });
    }
    if (source.pull().probeEvery() != null) {
      add("rotation of " + source.name(), deletions::rotate);
    }
  }

  public void addSink(RegisteredSink to) {
    deletionJobs.add(
        add("deletion from " + to.name(), () -> engine.delivery().deliverer(to).deliverUrgent()));
    Cooldown checks = new Cooldown();
    contentJobs.add(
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
  public boolean isIdle() {
    return jobs.stream().noneMatch(job -> job.isBusyFor(LONGEST_WAIT));
  }

  private PollingJob add(String name, Runnable step) {
    PollingJob job = new PollingJob(name, POLL, maxBackoff, step, log);
    jobs.add(job);
    return job;
  }

  /** Leaves an operation's deliveries and alerts to this service's jobs. */
  public DeliveryMode deliveryMode() {
    return new DeliveryByJobs();
  }

  public void start() {
    jobs.forEach(PollingJob::start);
  }

  /**
   * Runs every lane's step once on this thread, in place of {@link #start}, for a caller that owns
   * the clock.
   */
  public void step() {
    jobs.forEach(PollingJob::step);
  }

  /**
   * Content waits for its next poll, since a commit for each page of a busy feed would crowd
   * deletions out.
   */
  private void wakeUrgentJobs() {
    Stream.of(deletionJobs, alertJobs).flatMap(List::stream).forEach(PollingJob::nudge);
  }

  private static CompletableFuture<Void> wake(List<PollingJob> some) {
    return CompletableFuture.allOf(
        some.stream().map(PollingJob::wake).toArray(CompletableFuture[]::new));
  }

  /** Stops between two steps. A listing keeps its checkpoint, and the outbox its keys. */
  @Override
  public void close() {
    jobs.forEach(PollingJob::stop);
    long end = System.nanoTime() + LONGEST_STOP.toNanos();
    try {
      for (PollingJob job : jobs) {
        job.join(Duration.ofNanos(end - System.nanoTime()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class DeliveryByJobs implements DeliveryMode {
    @Override
    public Delivery.Report afterDeletions() {
      return await(deletionJobs);
    }

    @Override
    public Delivery.Report afterChanges() {
      return await(contentJobs);
    }

    @Override
    public void checkAlerts() {
      wakeUrgentJobs();
    }

    private Delivery.Report await(List<PollingJob> some) {
      wake(some).completeOnTimeout(null, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS).join();
      return Delivery.Report.NOTHING;
    }
  }
}
