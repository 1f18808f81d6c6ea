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
 * @param approved accepts the keys of the only records to remove rows of, for which the cap is
 *     lifted. It is called in runs of ascending keys.
 * @param findings is given each finding
 */
public record AuditOptions(
    @Nullable Operator fixer, @Nullable Predicate<Hash> approved, Consumer<Finding> findings) {
  boolean allowsRemovalOf(Hash key) {
    return fixer != null && (approved == null || approved.test(key));
  }
}
