package dev.staygone.window;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Something other than a pass that holds a source's proof back.
 *
 * @param asOf the source is proven no later than this
 * @param advice names no record, so it can go into a page
 * @param doubt how far it keeps the window from being met, whatever its age
 */
public record Bound(Instant asOf, BreachCause cause, Advice advice, Doubt doubt) {
  /** What is known beyond the time. */
  public enum Doubt {
    NONE,
    /** A check that runs by itself has yet to settle it. */
    UNPROVEN,
    NEEDS_PERSON
  }

  Bound(Instant asOf, BreachCause cause, Advice advice) {
    this(asOf, cause, advice, Doubt.NONE);
  }

  /** All that a source has now. */
  static List<Bound> of(Mirror mirror, Tables tables, Delivery delivery) {
    String name = mirror.name();
    List<Bound> bounds = new ArrayList<>();
    if (mirror instanceof Mirror.Departed) {
      tables
          .windows()
          .leftAt()
          .ifPresent(
              since -> bounds.add(new Bound(since, BreachCause.LEFT_CONFIG, departure(name))));
    } else {
      var decide =
          new Advice(
              "A held deletion waits for a person.",
              "Decide it: staygone review list --source " + name);
      tables
          .holds()
          .oldestDeletion()
          .ifPresent(since -> bounds.add(new Bound(since, BreachCause.HELD_DELETION, decide)));
    }
    bounds.addAll(StoreBounds.of(mirror, tables, delivery));
    return bounds;
  }

  static Advice departure(String source) {
    return new Advice(
        "It has left the config, so nothing finds its deletions, and its records are still in the sinks.",
        "Put it back or, to delete all its records, run: staygone sources retire " + source);
  }
}
