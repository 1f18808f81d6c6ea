package dev.staygone.engine;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.Destination;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Window;
import dev.staygone.spi.Timer;
import dev.staygone.sync.Pull;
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
  private final List<Lane> lanes = new ArrayList<>();
  private final List<Lane> urgent = new ArrayList<>();
  private final List<Lane> content = new ArrayList<>();
  private final List<Lane> pages = new ArrayList<>();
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
  public Service(Engine direct, Log log) {
    this.engine = direct.with(new InLanes());
    this.log = log;
    this.longestRest =
        Collections.min(
            List.of(
                LONGEST_REST, Window.shortest(engine.mirrors().windows().values()).dividedBy(4)));
  }

  /** With the lanes of every source, sink and pager. */
  public Service(Engine direct, @Nullable Heartbeat heartbeat, Log log) {
    this(direct, log);
    engine.mirrors().withDeparted().forEach(mirror -> follow(mirror, true));
    engine.delivery().destinations().forEach(this::deliverTo);
    watch(heartbeat);
  }

  /** Adds the window clock, its pages and the heartbeat. */
  public void watch(@Nullable Heartbeat heartbeat) {
    WindowJobs jobs = new WindowJobs(engine, () -> lanes.forEach(Lane::retry));
    Lane readings = new Lane("the window clock", POLL, LONGEST_REST_OF_CLOCK, jobs::read, log);
    lanes.add(readings);
    Map<String, Lane> pagers = new LinkedHashMap<>();
    for (String pager : engine.paging().pagers()) {
      pagers.put(pager, add("pager " + pager, () -> jobs.page(pager)));
      add("the ledger's alarm to " + pager, () -> jobs.soundAlarm(pager));
    }
    pages.addAll(pagers.values());
    add("the check for a stall", () -> jobs.checkForStall(readings, pagers));
    if (heartbeat != null) {
      add("the heartbeat", () -> jobs.beat(heartbeat));
    }
  }

  void follow(Mirror mirror, boolean withPasses) {
    SourceJobs jobs = new SourceJobs(engine, mirror, this::hurry, log);
    add("sync of " + mirror.name(), jobs::readChanges);
    if (mirror instanceof Mirror.Pulled pulled) {
      FeedJob feed = new FeedJob(engine, pulled, this::hurry, log);
      Pull.Feeding feeding = pulled.pull().feeding();
      if (feeding != null) {
        lanes.add(
            new Lane(
                    "feed of " + mirror.name(),
                    Collections.min(List.of(POLL, feeding.every())),
                    longestRest,
                    feed::read,
                    log)
                .keepingPace());
      }
      if (pulled.pull().source().trash().isPresent()) {
        add("trash of " + mirror.name(), jobs::readTrash);
      }
      if (withPasses) {
        add(
            "reconciliation of " + mirror.name(),
            () -> {
              if (!feed.goesFirst()) {
                jobs.reconcile();
              }
            });
      }
      if (pulled.pull().probeEvery() != null) {
        add("rotation of " + mirror.name(), jobs::rotate);
      }
    }
  }

  public void deliverTo(Destination to) {
    urgent.add(
        add("deletion from " + to.name(), () -> engine.delivery().deliverer(to).deliverUrgent()));
    Timer checks = new Timer();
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
    return lanes.stream().noneMatch(lane -> lane.isBusyFor(LONGEST_WAIT));
  }

  private Lane add(String name, Runnable step) {
    Lane lane = new Lane(name, POLL, longestRest, step, log);
    lanes.add(lane);
    return lane;
  }

  /** The operations, with their deliveries and pages left to this service's lanes. */
  public Engine engine() {
    return engine;
  }

  public void start() {
    lanes.forEach(Lane::start);
  }

  /**
   * Runs every lane's step once on this thread, in place of {@link #start}, for a caller that owns
   * the clock.
   */
  public void step() {
    lanes.forEach(Lane::step);
  }

  /**
   * Content waits for its next poll, since a commit for each page of a busy feed would crowd
   * deletions out.
   */
  private void hurry() {
    Stream.of(urgent, pages).flatMap(List::stream).forEach(Lane::nudge);
  }

  private static CompletableFuture<Void> wake(List<Lane> some) {
    return CompletableFuture.allOf(some.stream().map(Lane::wake).toArray(CompletableFuture[]::new));
  }

  /** Stops between two steps. A listing keeps its checkpoint, and the outbox its keys. */
  @Override
  public void close() {
    lanes.forEach(Lane::stop);
    long end = System.nanoTime() + LONGEST_STOP.toNanos();
    try {
      for (Lane lane : lanes) {
        lane.join(Duration.ofNanos(end - System.nanoTime()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class InLanes implements FollowUp {
    @Override
    public Delivery.Report afterDeletions() {
      return await(urgent);
    }

    @Override
    public Delivery.Report afterChanges() {
      return await(content);
    }

    @Override
    public void page() {
      hurry();
    }

    private Delivery.Report await(List<Lane> some) {
      wake(some).completeOnTimeout(null, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS).join();
      return Delivery.Report.NOTHING;
    }
  }
}
