package dev.staygone.audit;

import dev.staygone.spi.ForeignStore;

/**
 * A sink with {@code managed: false}.
 *
 * @param idPrefix what its IDs have before the source's own. Rows without it are someone else's.
 */
public record Foreign(ForeignStore store, String idPrefix) {}
