package dev.staygone.erase;

import dev.staygone.spi.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A record as a list names it.
 *
 * @param key its keyed hash. Where the ledger knows that, it counts instead of the ID, which a
 *     spreadsheet may have rewritten.
 */
public record RecordName(String source, String id, @Nullable Hash key) {}
