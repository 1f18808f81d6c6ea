package dev.staygone.simulator.races;

import dev.staygone.simulator.SeededRandom;
import dev.staygone.spi.Feed;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Events that come late, out of order and more than once, served as a change list or as a feed. A
 * position is the range of events that have been told since the start.
 */
final class SimFeed implements Source.ChangeList, Feed {
  private final Scheduler scheduler;
  private final double delays;
  private final double failures;
  private final double expiries;
  private final List<Told> published = new ArrayList<>();
  private final List<Told> late = new ArrayList<>();

  /** An event, and the time of the change that it is about. */
  record Told(Source.Event event, long changedAt) {}

  SimFeed(Scheduler scheduler, double delays) {
    this.scheduler = scheduler;
    this.delays = delays;
    this.failures = scheduler.dice.rate(0.1);
    this.expiries = scheduler.dice.rate(0.2);
  }

  void tell(Source.Event event, long changedAt) {
    (scheduler.dice.chance(delays) ? late : published).add(new Told(event, changedAt));
  }

  /** Publishes an event that was late, or else a recent one again. */
  void stir() {
    SeededRandom random = scheduler.dice;
    if (!late.isEmpty() && random.chance(0.7)) {
      publish("late", late.remove(random.between(0, late.size() - 1)));
    } else if (!published.isEmpty()) {
      int size = published.size();
      publish("again", random.pick(published.subList(Math.max(0, size - 3), size)));
    }
  }

  void catchUp() {
    late.forEach(told -> publish("late", told));
    late.clear();
  }

  private void publish(String how, Told told) {
    scheduler.log("the feed names " + told.event() + " " + how);
    published.add(told);
  }

  /** The events that a reader at this position has been told, and will not see again. */
  List<Told> before(@Nullable String position) {
    Range told = Range.of(position);
    return published.subList(told.from(), told.to());
  }

  private record Range(int from, int to) {
    static Range of(@Nullable String position) {
      String[] ends = (position == null ? "0-0" : position).split("-", 2);
      return new Range(Integer.parseInt(ends[0]), Integer.parseInt(ends[1]));
    }

    @Override
    public String toString() {
      return from + "-" + to;
    }
  }

  @Override
  public String read(@Nullable String cursor, Consumer<List<Source.Event>> pages) {
    return read(Range.of(cursor), pages, position -> {});
  }

  @Override
  public Optional<String> start() {
    scheduler.slowStep("starts the feed");
    return Optional.of(new Range(published.size(), published.size()).toString());
  }

  @Override
  public End read(String position, Reader reader) {
    if (scheduler.fault(expiries)) {
      scheduler.step("hears that its position has expired");
      return End.EXPIRED;
    }
    reader.reached(read(Range.of(position), reader::events, reader::reached));
    return End.DRAINED;
  }

  private String read(Range told, Consumer<List<Source.Event>> pages, Consumer<String> reached) {
    scheduler.step("reads the feed from " + told.to());
    int end = published.size();
    for (int from = told.to(); from < end; ) {
      int to = Math.min(end, from + scheduler.dice.between(1, 6));
      List<Source.Event> page = published.subList(from, to).stream().map(Told::event).toList();
      scheduler.step("receives " + page);
      if (scheduler.fault(failures)) {
        scheduler.log("the feed fails");
        throw Problem.failed("The feed is down.", "Run again.");
      }
      pages.accept(page);
      reached.accept(new Range(told.from(), to).toString());
      from = to;
    }
    return new Range(told.from(), end).toString();
  }

  @Override
  public Duration interval() {
    return Duration.ofSeconds(1);
  }

  @Override
  public String misses() {
    return "whatever the seed loses";
  }
}
