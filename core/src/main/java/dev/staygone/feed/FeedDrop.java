package dev.staygone.feed;

import dev.staygone.feed.tables.FeedLog;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Problem;

/**
 * The removal of what a feed keeps at its source, such as a replication slot.
 *
 * @param removed whether there was anything to remove
 * @param restarts whether the config still reads the feed, so that the next sync starts it again
 */
public record FeedDrop(String source, boolean removed, boolean restarts) {
  /** It also works on a feed that the config has turned off, which is how a feed is retired. */
  public static FeedDrop of(RegisteredSource source, Operator operator) {
    if (!(source instanceof RegisteredSource.Pulled pulled)
        || pulled.pull().source().feed().isEmpty()) {
      throw Problem.badInput(
          "Source '" + source.name() + "' has no feed.",
          "To see each source's deletion paths, run: staygone status");
    }
    SourceLedger ledger = source.ledger();
    return ledger
        .ledger()
        .locks()
        .holding(
            FeedRead.lockName(ledger),
            () -> {
              // After a crash between these steps, the next read finds its position expired.
              boolean removed = pulled.pull().source().feed().orElseThrow().drop();
              ledger.update(
                  tx -> {
                    FeedLog.in(tx).forget();
                    tx.decisions().add(operator, Decisions.Action.DROP_FEED, "feed", null);
                  });
              return new FeedDrop(source.name(), removed, pulled.pull().feedSettings() != null);
            });
  }
}
