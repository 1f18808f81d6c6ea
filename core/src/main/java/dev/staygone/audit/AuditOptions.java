package dev.staygone.audit;

import dev.staygone.ledger.Operator;
import dev.staygone.spi.Hash;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a person asks of an audit.
 *
 * @param fixer who wants the faults repaired, or null to change nothing
 * @param approved the keys of the only ghosts to remove, for which the cap is lifted. It is asked
 *     in key order.
 * @param ghosts hears of each one
 */
public record AuditOptions(
    @Nullable Operator fixer, @Nullable Predicate<Hash> approved, Consumer<Ghost> ghosts) {}
