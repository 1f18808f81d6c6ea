package dev.staygone.search;

import org.jspecify.annotations.Nullable;

/**
 * A hit of someone else's store. Its text and revision are checked if it has them.
 *
 * @param id as the store spells it
 */
public record ForeignHit(
    String source, String id, @Nullable String text, @Nullable Long revision) {}
