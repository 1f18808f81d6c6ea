package dev.staygone.window;

import dev.staygone.audit.tables.Adoptions;
import dev.staygone.audit.tables.DelayedRemovals;
import dev.staygone.audit.tables.ForeignAuditLog;
import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A store that another pipeline writes.
 *
 * @param adoption null unless it is in a source's window
 * @param audits the latest audits against each source, oldest first
 */
public record ForeignStatus(
    @Nullable Adoption adoption, Map<String, List<ForeignAuditLog.Entry>> audits) {
  /**
   * How an adopted store stands.
   *
   * @param provenAsOf whatever was deleted before this time is gone from it
   * @param halted whether it has wrong rows that wait for a person
   * @param waiting records whose rows differ from the source, and may not be removed yet
   * @param advice what holds its proof back, if anything does
   */
  public record Adoption(
      String source,
      @Nullable Instant provenAsOf,
      boolean halted,
      boolean leftConfig,
      long waiting,
      @Nullable Advice advice) {}

  /** Every store that is adopted or was audited, and not retired, by its sink's name. */
  static Map<String, ForeignStatus> readAll(Ledger ledger, SourceRegistry registry) {
    Map<String, ForeignStatus> all = new LinkedHashMap<>();
    for (ForeignStores.Entry store : ledger.read(shared -> ForeignStores.in(shared).all())) {
      Map<String, List<ForeignAuditLog.Entry>> audits = new LinkedHashMap<>();
      Adoption adoption = null;
      for (RegisteredSource source : registry.withDeparted()) {
        audits.put(
            source.name(), source.ledger().read(tx -> ForeignAuditLog.in(tx).of(store.id())));
        adoption = source.ledger().read(tx -> adoption(tx, store)).orElse(adoption);
      }
      audits.values().removeIf(List::isEmpty);
      if (adoption != null || (!store.retired() && !audits.isEmpty())) {
        all.put(store.name(), new ForeignStatus(adoption, audits));
      }
    }
    return all;
  }

  private static Optional<Adoption> adoption(ReadTransaction tx, ForeignStores.Entry store) {
    return Adoptions.in(tx)
        .find(store.id())
        .map(
            state ->
                new Adoption(
                    tx.source().name(),
                    Optional.ofNullable(state.proven())
                        .filter(time -> !tx.state().steppedSince(time))
                        .orElse(null),
                    state.halted(),
                    state.left(),
                    DelayedRemovals.in(tx).count(store.id()),
                    AdoptedProofLimits.obstacle(tx, state).orElse(null)));
  }

  /** Whether it is adopted, and its last audit could compare nothing but IDs. */
  boolean hidesStaleText() {
    List<ForeignAuditLog.Entry> own =
        adoption == null ? List.of() : audits.getOrDefault(adoption.source(), List.of());
    return !own.isEmpty() && !own.get(own.size() - 1).comparedText();
  }
}
