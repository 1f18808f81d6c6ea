package dev.staygone.app.connectors;

import dev.staygone.spi.Sink;
import java.util.Optional;
import java.util.function.Supplier;

/** A store's location, read at once so that the engine can rely on it. */
record GuardedLocation(
    ConnectorGuard guard, Sink.Location location, String address, String identity)
    implements Sink.Location {

  /** A broken connector has none. Its earlier store then stays in the window until it returns. */
  static Optional<Sink.Location> of(
      ConnectorGuard guard, Supplier<Optional<Sink.Location>> property) {
    return guard.describe(
        () ->
            property
                .get()
                .<Sink.Location>map(
                    it ->
                        new GuardedLocation(
                            guard, it, guard.present(it.address()), guard.present(it.identity()))),
        Optional.empty());
  }

  @Override
  public boolean movedFrom(String earlier) {
    return guard.call(() -> location.movedFrom(earlier));
  }

  @Override
  public boolean takeOver(String earlier) {
    return guard.call(() -> location.takeOver(earlier));
  }
}
