package dev.staygone.kit.internal.postgres;

import java.util.List;

/**
 * A table that an erasure rewrites.
 *
 * @param name quoted if necessary. Without a schema, it is looked up on the search path.
 * @param harmless the columns that cannot hold an ID, content or a vector
 */
public record ErasedTable(String name, List<String> harmless) {}
