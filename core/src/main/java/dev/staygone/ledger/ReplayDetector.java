package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Hash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a writer's changes that were taken in before, which are no sign of a counter that runs
 * backwards. It reads each event once, however many of a batch's rows name one record.
 */
final class ReplayDetector {
  private final WriteTransaction tx;
  private final List<IncomingChange> batch;

  /** Only the batch's own changes are remembered, so memory does not grow with the history. */
  private final Map<Sent, Boolean> seen = new HashMap<>();

  private final Map<Hash, Stretch> read = new HashMap<>();

  /** A write with this digest, or else a deletion. */
  private record Sent(Hash key, @Nullable Long generation, @Nullable Hash digest) {
    static Sent of(IncomingChange change) {
      EncodedContent picture = change.content();
      return new Sent(change.key(), change.generation(), picture == null ? null : picture.digest());
    }
  }

  /** The events that have been read: from the newest back to, but not including, the next. */
  private record Stretch(long newest, long next) {}

  ReplayDetector(WriteTransaction tx, List<IncomingChange> batch) {
    this.tx = tx;
    this.batch = batch;
  }

  /** Call it for a change of the batch that is behind its live record. */
  boolean isReplay(IncomingChange change) {
    LedgerRecord row = requireNonNull(tx.transitions.rows.get(change.key()));
    if (change.content() == null
        && row.witness != null
        && requireNonNull(change.generation()) <= row.witness.generation()) {
      // It is about a life of the record that is already over.
      return true;
    }
    if (seen.isEmpty()) {
      batch.forEach(one -> seen.put(Sent.of(one), false));
    }
    tx.transitions.rows.flush();
    Stretch stretch = read.getOrDefault(row.key, new Stretch(row.lastEvent, row.lastEvent));
    for (long number = row.lastEvent; number != stretch.newest(); ) {
      number = note(row.key, number);
    }
    Sent sent = Sent.of(change);
    long next = stretch.next();
    while (next != 0 && !seen.getOrDefault(sent, false)) {
      next = note(row.key, next);
    }
    read.put(row.key, new Stretch(row.lastEvent, next));
    return seen.getOrDefault(sent, false);
  }

  /** Returns the number of the event before this one. */
  private long note(Hash key, long number) {
    History.Link link = tx.history().link(number);
    History.Event event = link.event();
    if (event.digest() != null || event.kind() == History.Kind.DELETED) {
      seen.replace(new Sent(key, event.generation(), event.digest()), true);
    }
    return link.previous();
  }
}
