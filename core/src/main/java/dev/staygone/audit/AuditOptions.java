package dev.staygone.audit;

import dev.staygone.ledger.Operator;
import dev.staygone.spi.Hash;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The options of one audit.
 *
 * @param fixer the operator who wants the faults repaired, or null to change nothing
 * @param approved accepts the keys of the only ghosts to remove, for which the cap is lifted. It is
 *     called in key order.
 * @param ghosts is given each ghost that is found
 */
public record AuditOptions(
    @Nullable Operator fixer, @Nullable Predicate<Hash> approved, Consumer<Ghost> ghosts) {}
