package dev.staygone.simulator.races;

import dev.staygone.simulator.SeededRandom;
import dev.staygone.spi.Source;
import java.util.List;

/**
 * The kind of pulled source that a seed has.
 *
 * @param feed whether events that include removals are served as a feed, rather than a change list
 * @param trash whether it can list its trash
 * @param versionedListing whether listings and events give versions
 * @param listsTrash whether a trashed record is still listed, as if nothing had happened
 * @param reverts whether a record may go back to an earlier version
 * @param lateEvents the share of events that come late
 * @param lostEvents the share of events that never come
 */
record SourceShape(
    Events events,
    boolean feed,
    boolean trash,
    boolean parts,
    boolean bulk,
    boolean versionedListing,
    boolean versionedAnswers,
    boolean listsTrash,
    boolean reverts,
    double lateEvents,
    double lostEvents,
    Source.Traits traits) {

  /** What its change list tells. */
  enum Events {
    NONE,
    /** An {@code updated_after} query. */
    WRITES,
    ALL
  }

  boolean hasEvents() {
    return events != Events.NONE;
  }

  boolean hasFeed() {
    return feed && events == Events.ALL;
  }

  static SourceShape random(SeededRandom random) {
    boolean versionedAnswers = random.chance(0.85);
    return new SourceShape(
        random.pick(
            List.of(Events.NONE, Events.WRITES, Events.WRITES, Events.ALL, Events.ALL, Events.ALL)),
        random.chance(0.35),
        random.chance(0.25),
        random.chance(0.4),
        random.chance(0.2),
        random.chance(0.85),
        versionedAnswers,
        random.chance(0.15),
        // With no version on the answer, nothing could show an edit that was undone meanwhile.
        versionedAnswers && random.chance(0.7),
        random.rate(0.6),
        random.rate(0.6),
        new Source.Traits(random.pick(List.of(1, 2, 10)), random.chance(0.25)));
  }
}
