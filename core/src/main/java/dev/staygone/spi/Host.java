package dev.staygone.spi;

import dev.staygone.spi.Embedder.Space;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * What an installation lends to its sources and sinks.
 *
 * @param dataDir where all local state lives; it may not exist yet, and is never itself mirrored
 * @param space of the configured embeddings, or null where there are none
 */
public record Host(Path dataDir, Clock clock, @Nullable Space space, Turns turns) {
  public Host(Path dataDir, Clock clock, @Nullable Space space) {
    this(dataDir, clock, space, Turns.UNSHARED);
  }

  public Host(Path dataDir, Clock clock) {
    this(dataDir, clock, null);
  }
}
