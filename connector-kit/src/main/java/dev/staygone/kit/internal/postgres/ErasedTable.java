package dev.staygone.kit.internal.postgres;

import java.util.List;

/**
 * A table that an erasure rewrites.
 *
 * @param name quoted where it needs that, and found on the search path unless it has a schema
 * @param harmless the columns that cannot hold an ID, content or a vector
 */
public record ErasedTable(String name, List<String> harmless) {}
