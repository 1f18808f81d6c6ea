package dev.staygone.app.connectors;

import dev.staygone.spi.Sink;
import java.util.Optional;
import java.util.function.Supplier;

/** A store's location, read at once so that the engine can rely on it. */
record CheckedLocation(
    ConnectorCalls calls, Sink.Location location, String address, String identity)
    implements Sink.Location {

  /** A broken connector has none. Its earlier store then stays in the window until it returns. */
  static Optional<Sink.Location> of(
      ConnectorCalls calls, Supplier<Optional<Sink.Location>> property) {
    return calls.describe(
        () ->
            property
                .get()
                .<Sink.Location>map(
                    it ->
                        new CheckedLocation(
                            calls, it, calls.present(it.address()), calls.present(it.identity()))),
        Optional.empty());
  }

  @Override
  public boolean movedFrom(String earlier) {
    return calls.call(() -> location.movedFrom(earlier));
  }

  @Override
  public boolean takeOver(String earlier) {
    return calls.call(() -> location.takeOver(earlier));
  }
}
