package dev.staygone.erase;

import dev.staygone.spi.Copy;

/**
 * A copy in the registry.
 *
 * @param copy throws a {@link Problem} while it cannot be erased
 */
public record Registered(String name, Copy copy) {}
