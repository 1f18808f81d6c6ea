package dev.staygone.erase;

import dev.staygone.spi.ErasableCopy;

/**
 * A copy that erasures must clean, with its name on receipts.
 *
 * @param copy throws a {@link Problem} while it cannot be erased
 */
public record RegisteredCopy(String name, ErasableCopy copy) {}
