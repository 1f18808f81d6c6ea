package dev.staygone.testkit.sim;

import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A change list whose events come late, out of order and more than once. */
final class Feed implements Source.ChangeList {
  private final Scheduler scheduler;
  private final double delays;
  private final double failures;
  private final List<Told> published = new ArrayList<>();
  private final List<Told> late = new ArrayList<>();

  /** An event, and the time of the change that it is about. */
  record Told(Source.Event event, long changedAt) {}

  Feed(Scheduler scheduler, double delays) {
    this.scheduler = scheduler;
    this.delays = delays;
    this.failures = scheduler.dice.rate(0.1);
  }

  void tell(Source.Event event, long changedAt) {
    (scheduler.dice.chance(delays) ? late : published).add(new Told(event, changedAt));
  }

  /** Publishes an event that was late, or else a recent one again. */
  void stir() {
    Dice dice = scheduler.dice;
    if (!late.isEmpty() && dice.chance(0.7)) {
      publish("late", late.remove(dice.between(0, late.size() - 1)));
    } else if (!published.isEmpty()) {
      int size = published.size();
      publish("again", dice.pick(published.subList(Math.max(0, size - 3), size)));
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

  /** The events that a reader with this cursor will not see again. */
  List<Told> before(@Nullable String cursor) {
    return published.subList(0, position(cursor));
  }

  private static int position(@Nullable String cursor) {
    return cursor == null ? 0 : Integer.parseInt(cursor);
  }

  @Override
  public String read(@Nullable String cursor, Consumer<List<Source.Event>> pages) {
    scheduler.step("reads the feed from " + cursor);
    int end = published.size();
    for (int from = position(cursor); from < end; ) {
      int to = Math.min(end, from + scheduler.dice.between(1, 6));
      List<Source.Event> page = published.subList(from, to).stream().map(Told::event).toList();
      scheduler.step("receives " + page);
      if (scheduler.fault(failures)) {
        scheduler.log("the feed fails");
        throw Problem.failed("The feed is down.", "Run again.");
      }
      pages.accept(page);
      from = to;
    }
    return String.valueOf(end);
  }
}
