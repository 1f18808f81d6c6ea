package dev.staygone.operations;

import dev.staygone.audit.AuditOptions;
import dev.staygone.audit.AuditReport;
import dev.staygone.audit.Audits;
import dev.staygone.audit.ErasedIds;
import dev.staygone.audit.Ghost;
import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.erase.Erasures;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spill.SortedKeys;
import dev.staygone.spill.Spill;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares a sink with a source. The sink may be null where the config has only one. */
public final class AuditOperations {
  private final Engine engine;
  private final EngineSettings settings;
  private final Audits audits;

  AuditOperations(Engine engine, EngineSettings settings, DeliveryMode mode, Erasures erasures) {
    this.engine = engine;
    this.settings = settings;
    this.audits =
        new Audits(
            engine, settings.erasure().unmanaged(), erasures::resumeAfterFix, mode::checkAlerts);
  }

  /** Reports the faults, and also repairs them if a fixer is given. */
  public AuditReport run(String source, @Nullable String sink, @Nullable Operator fixer) {
    return runApprovingKeys(source, sink, fixer, null, ghost -> {});
  }

  /** With approved IDs, only those ghosts are removed, and the cap does not apply to them. */
  public AuditReport runApprovingIds(
      String source,
      @Nullable String sink,
      @Nullable Operator fixer,
      @Nullable List<String> approvedIds) {
    SourceLedger ledger = engine.sources().named(source).ledger();
    return runApprovingKeys(
        source,
        sink,
        fixer,
        approvedIds == null ? null : keys -> approvedIds.stream().map(ledger::keyOf).forEach(keys),
        ghost -> {});
  }

  /**
   * The same for an approval of any size, which is sorted on disk.
   *
   * @param approvedKeys passes each approved key to its argument
   * @param ghosts receives each ghost that is found
   */
  public AuditReport runApprovingKeys(
      String source,
      @Nullable String sink,
      @Nullable Operator fixer,
      @Nullable Consumer<Consumer<Hash>> approvedKeys,
      Consumer<Ghost> ghosts) {
    if (approvedKeys == null) {
      return audits.audit(source, sink, new AuditOptions(fixer, null, ghosts));
    }
    try (Spill keys = engine.workspace().spill()) {
      approvedKeys.accept(key -> keys.add(key, 0));
      return audits.audit(source, sink, new AuditOptions(fixer, new SortedKeys(keys), ghosts));
    }
  }

  /** Audits, without repairing, each managed sink whose audit is overdue. */
  public void runOverdue() {
    settings.auditSchedule(engine, settings.warnings()).readBackLate();
  }

  /** Replaces each ID that has been erased since the audit with its key. */
  public AuditReport withoutErasedIds(AuditReport report) {
    return report.without(new ErasedIds(engine.ledger()));
  }

  /** The names of the sinks that have {@code managed: false}. */
  public Set<String> unmanagedSinks() {
    return settings.erasure().unmanaged().keySet();
  }
}
