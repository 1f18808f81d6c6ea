package dev.staygone.doctor;

import dev.staygone.feed.FeedRead;
import dev.staygone.feed.tables.FeedLog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.DoctorFinding;
import dev.staygone.spi.Feed;
import dev.staygone.spi.Source;
import dev.staygone.spi.internal.Units;
import dev.staygone.storage.lock.Locks;
import dev.staygone.sync.PullSettings;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Tries a source's feed without acknowledging any event.
 *
 * @param ledger null before the source's first run
 */
record FeedCheckup(PullSettings pull, @Nullable SourceLedger ledger) {
  static final String NAME = "feed";

  DoctorFinding run() {
    PullSettings.FeedSettings settings = pull.feedSettings();
    if (settings == null) {
      return DoctorFinding.ok(
          NAME,
          "%s, so a removal may wait for a pass, every %s."
              .formatted(
                  pull.source().feed().isPresent() ? "It is turned off" : "There is none",
                  Units.format(pull.cadence())));
    }
    if (ledger == null) {
      return notStarted();
    }
    Optional<Locks.Held> lock = ledger.ledger().locks().tryAcquire(FeedRead.lockName(ledger));
    if (lock.isEmpty()) {
      return DoctorFinding.ok(NAME, "Another job is reading it, so it was not tried.");
    }
    try (Locks.Held unused = lock.get()) {
      return read(settings.feed(), ledger.read(tx -> FeedLog.in(tx).read()));
    }
  }

  private static DoctorFinding read(Feed feed, FeedLog.Entry entry) {
    String position = entry.position();
    if (position == null) {
      return entry.refused()
          ? new DoctorFinding(
              NAME,
              DoctorFinding.Grade.WARNING,
              "The source has refused this account a feed, so a removal waits for a pass.",
              "Grant the rights that the source's page in the manual names.")
          : notStarted();
    }
    AtomicBoolean expired = new AtomicBoolean();
    CheckRunner.untilEnough(() -> expired.set(feed.read(position, new Peek()) != Feed.End.DRAINED));
    return expired.get()
        ? new DoctorFinding(
            NAME,
            DoctorFinding.Grade.WARNING,
            "Its position has expired.",
            "The next sync takes a new one, and reconciles in full.")
        : DoctorFinding.ok(NAME, "It can be read. It misses " + feed.misses() + ".");
  }

  private static DoctorFinding notStarted() {
    return DoctorFinding.ok(NAME, "It was not tried, since only a sync starts it.");
  }

  /**
   * Stops the read at its first callback. Returning from {@code reached} would acknowledge events.
   */
  private static final class Peek implements Feed.Reader {
    @Override
    public void events(List<Source.Event> page) {
      throw new CheckRunner.Enough();
    }

    @Override
    public void container(String id) {
      throw new CheckRunner.Enough();
    }

    @Override
    public void anything() {
      throw new CheckRunner.Enough();
    }

    @Override
    public void reached(String position) {
      throw new CheckRunner.Enough();
    }
  }
}
