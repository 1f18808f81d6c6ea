package dev.staygone.spi;

import java.nio.file.Path;
import java.time.Clock;

/**
 * What an installation lends to its sources and sinks.
 *
 * @param dataDir where all local state lives; it may not exist yet, and is never itself mirrored
 */
public record Host(Path dataDir, Clock clock) {}
