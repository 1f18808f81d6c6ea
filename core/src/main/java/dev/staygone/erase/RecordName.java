package dev.staygone.erase;

import dev.staygone.spi.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A record to erase, as a file or a request names it.
 *
 * @param key its keyed hash. If the ledger knows the key, it overrides the ID, which a spreadsheet
 *     may have rewritten.
 */
public record RecordName(String source, String id, @Nullable Hash key) {}
