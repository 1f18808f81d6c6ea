package dev.staygone.spi;

import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * What the engine gives every connector when it is opened.
 *
 * @param dataDir where all local state lives; it may not exist yet, and is never itself mirrored
 * @param space of the configured embeddings, or null where there are none
 */
public record ConnectorContext(
    Path dataDir, Clock clock, @Nullable VectorSpace space, SharedRateLimit rateLimit) {
  public ConnectorContext(Path dataDir, Clock clock, @Nullable VectorSpace space) {
    this(dataDir, clock, space, SharedRateLimit.UNSHARED);
  }

  public ConnectorContext(Path dataDir, Clock clock) {
    this(dataDir, clock, null);
  }
}
