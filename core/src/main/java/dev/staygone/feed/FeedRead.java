package dev.staygone.feed;

import dev.staygone.ledger.FeedLog;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceLock;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Transaction;
import dev.staygone.spi.Feed;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Progress;
import dev.staygone.spi.Source;
import dev.staygone.spi.Timer;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Changes;
import dev.staygone.sync.FeedTrust;
import dev.staygone.sync.Pull;
import dev.staygone.sync.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One read of a source's feed. A source has one at a time, across all processes. */
public final class FeedRead {
  /** How many of its proofs are kept for each cadence, which is the grain of a report. */
  private static final int PROOFS_KEPT = 24;

  private final Run run;
  private final SourceLedger ledger;
  private final Pull.Feeding feeding;
  private final Signals signals;

  /** How a read ended. */
  public enum End {
    DRAINED,
    /** It took its first position, and a pass is due. */
    STARTED,
    /** It lost its position, and a pass is due. */
    EXPIRED,
    /** This account may not have the feed. */
    REFUSED
  }

  /** The callback lets deletions and pages go out while the read goes on. */
  public FeedRead(Run run, Pull.Feeding feeding, Runnable afterDeletions) {
    this.run = run;
    this.ledger = run.ledger();
    this.feeding = feeding;
    this.signals = new Signals(run, Asker.FEED, afterDeletions);
  }

  public static String lockName(SourceLedger ledger) {
    return SourceLock.FEED.of(ledger);
  }

  /**
   * Reads up to the present.
   *
   * @param noteEvery how long a read that changes nothing else may go unrecorded
   */
  public End read(Duration noteEvery) {
    return ledger
        .ledger()
        .locks()
        .holding(
            lockName(ledger),
            () -> {
              FeedLog.Entry before = ledger.read(tables -> tables.feed().read());
              return before.position() == null
                  ? start()
                  : readFrom(before.position(), before, noteEvery);
            });
  }

  private End start() {
    Optional<String> position = feeding.feed().start();
    ledger.update(
        tx -> position.ifPresentOrElse(first -> tx.feed().start(tx, first), tx.feed()::refuse));
    return position.isPresent() ? End.STARTED : End.REFUSED;
  }

  private End readFrom(String position, FeedLog.Entry before, Duration noteEvery) {
    Instant began = ledger.ledger().now();
    long counter = ledger.read(Tables::state).counter();
    Feed.End end;
    try (Progress.Task progress = run.progress("feed", -1)) {
      end = feeding.feed().read(position, new Receiver(position, progress));
    }
    if (end != Feed.End.DRAINED) {
      boolean rolledBack = end == Feed.End.ROLLED_BACK;
      // First, so that the pass is owed even if the source gives no new position.
      ledger.update(tx -> tx.feed().expire(tx, rolledBack));
      start();
    }
    signals.finish();
    if (end != Feed.End.DRAINED) {
      return End.EXPIRED;
    }
    Instant noted = before.drainedAt();
    if (noted == null
        || Timer.hasPassed(noted, noteEvery, began)
        || ledger.read(tables -> tables.unreported().any())) {
      ledger.update(tx -> noteDrained(tx, began, counter));
    }
    return End.DRAINED;
  }

  private void noteDrained(Transaction tx, Instant began, long counter) {
    if (tx.state().steppedSince(counter + 1)) {
      return;
    }
    tx.unreported().settle(counter).ifPresent(missed -> tx.feed().miss(tx, missed));
    boolean trusted = FeedTrust.isEarned(run.pull(), tx, tx.now());
    tx.feed().drained(began, trusted);
    if (trusted && tx.questions().bucketsInDoubt().isEmpty()) {
      tx.passLog().addFeedProof(tx, began, run.pull().cadence().dividedBy(PROOFS_KEPT));
    }
  }

  private final class Receiver implements Feed.Reader {
    private final Progress.Task progress;
    private String committed;

    Receiver(String position, Progress.Task progress) {
      this.committed = position;
      this.progress = progress;
    }

    @Override
    public void events(List<Source.Event> page) {
      signals.ask(Changes.questions(run, page), false);
      progress.advance(page.size());
    }

    @Override
    public void container(String id) {
      Hash container = ledger.keyOf(id);
      ledger.update(tx -> tx.containers().touch(tx, container));
      for (List<Question> page :
          Paged.<Question, Hash>pages(
              Hash.ZERO,
              after ->
                  ledger.read(tables -> tables.containers().members(container, after, Paged.SIZE)),
              Question::key)) {
        // It is no sign that a record changed, so one that an operator deleted is left alone.
        signals.ask(page, true);
        progress.advance(page.size());
      }
    }

    @Override
    public void anything() {
      ledger.update(tx -> tx.feed().leaveToPass(tx));
    }

    @Override
    public void reached(String position) {
      if (!position.equals(committed)) {
        ledger.update(tx -> tx.feed().move(position));
        committed = position;
      }
    }
  }
}
