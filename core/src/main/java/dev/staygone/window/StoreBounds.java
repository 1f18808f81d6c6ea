package dev.staygone.window;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Advice;
import java.util.List;

/** What the stores hold a source's proof back by. */
final class StoreBounds {
  private StoreBounds() {}

  static List<Bound> of(Mirror mirror, Tables tables, Delivery delivery) {
    return delivery.waiting(tables).entrySet().stream()
        .map(
            sink ->
                new Bound(
                    sink.getValue(),
                    BreachCause.UNDELIVERED,
                    new Advice(
                        "Deletions have not reached sink '" + sink.getKey() + "'.",
                        "Bring the sink back, then run: staygone sync " + mirror.name())))
        .toList();
  }
}
