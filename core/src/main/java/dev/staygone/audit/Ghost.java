package dev.staygone.audit;

import dev.staygone.gate.Cause;
import dev.staygone.spi.Hash;

/**
 * A record that a sink holds and should not.
 *
 * @param cause why it is gone
 */
public record Ghost(String id, Hash key, Cause cause) {}
