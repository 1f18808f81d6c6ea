package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Hash;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a change that a writer sent before. Such a replay does not mean that the writer's
 * counter runs backwards. Each history event is read once, however many changes of the batch name
 * its record.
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
      EncodedContent content = change.content();
      return new Sent(change.key(), change.generation(), content == null ? null : content.digest());
    }
  }

  /**
   * The range of history that has been read: from the newest event back to just before the next one
   * to read.
   */
  private record Stretch(long newest, long next) {}

  ReplayDetector(WriteTransaction tx, List<IncomingChange> batch) {
    this.tx = tx;
    this.batch = batch;
  }

  /** Call it for a change whose generation is below the live record's. */
  boolean isReplay(IncomingChange change) {
    LedgerRecord row = requireNonNull(tx.transitions.rows.get(change.key()));
    if (change.content() == null
        && row.witness != null
        && requireNonNull(change.generation()) <= row.witness.generation()) {
      // The change is from before the record's last deletion.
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
