package dev.staygone.deliver;

import dev.staygone.ledger.Outbox;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import org.jspecify.annotations.Nullable;

/**
 * One outbox item, ready for the sink.
 *
 * @param live whether its record is live, and so still needs new chunks after a removal
 * @param failure why its record could not be processed
 */
record PreparedChange(
    Outbox.Item item, Sink.Change change, boolean live, @Nullable String failure) {
  static PreparedChange removal(Outbox.Item item, boolean live, @Nullable String failure) {
    return new PreparedChange(item, new Sink.Remove(item.key(), item.fence()), live, failure);
  }

  static PreparedChange put(Outbox.Item item, Sink.Revision revision) {
    return new PreparedChange(item, new Sink.Put(item.key(), item.fence(), revision), true, null);
  }

  Hash key() {
    return item.key();
  }

  /** Whether the sink matches the record once it has this. */
  boolean isFinal() {
    return change instanceof Sink.Put || !live;
  }
}
