package dev.staygone.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.Destination;
import dev.staygone.engine.Engine;
import dev.staygone.ledger.AuditLog;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import dev.staygone.spi.Spelling;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Audits sinks, when a person asks and on a schedule. */
public final class Audits {
  private static final Operator SCHEDULE = new Operator("audit_every", null);

  private final Engine engine;
  private final Map<String, Foreign> foreign;
  private final Duration every;

  public Audits(Engine engine, Map<String, Foreign> foreign, Duration every) {
    this.engine = engine;
    this.foreign = foreign;
    this.every = every;
  }

  /** The same, delivering its repairs as that engine does. */
  public Audits with(Engine other) {
    return new Audits(other, foreign, every);
  }

  /** The sink may be left out where the config has only one. */
  public AuditReport audit(String source, @Nullable String sink, AuditOrder order) {
    Mirror mirror = engine.mirrors().named(source);
    List<Destination> ours = engine.delivery().destinations();
    List<String> names =
        Stream.concat(ours.stream().map(Destination::name), foreign.keySet().stream()).toList();
    String name = sink == null && names.size() == 1 ? names.get(0) : sink;
    if (name == null || !names.contains(name)) {
      throw Problem.notFound(
          name == null ? "An audit needs a sink's name." : "The config has no sink '" + name + "'.",
          Spelling.advice(requireNonNullElse(name, ""), names));
    }
    if (order.approved() != null && (order.fixer() == null || !foreign.containsKey(name))) {
      throw Problem.badInput(
          "An approval goes with a fix of a sink that has managed: false.",
          "Add --fix, or leave the approval out.");
    }
    Foreign theirs = foreign.get(name);
    if (theirs != null) {
      return new ForeignAudit(mirror, name, theirs, order).run(engine.workspace());
    }
    return audit(mirror, ours.get(names.indexOf(name)), order);
  }

  private AuditReport audit(Mirror mirror, Destination to, AuditOrder order) {
    Sink.Inventory inventory =
        to.sink()
            .inventory()
            .orElseThrow(
                () ->
                    Problem.badInput(
                        "Sink '" + to.name() + "' cannot be read back.",
                        "Audit its store through a second sink with managed: false."));
    engine.delivery().deliverer(to).checkStore();
    try (ManagedAudit audit = new ManagedAudit(mirror.ledger(), to, engine.workspace(), order)) {
      audit.run(inventory);
      Delivery.SinkReport delivered =
          order.fixer() == null ? null : engine.deliver().sinks().get(to.name());
      return audit.report(
          Stream.ofNullable(delivered == null ? null : delivered.problem()).toList());
    }
  }

  /**
   * Audits and repairs one of our own sinks wherever that is due, and tells of each source that had
   * faults.
   */
  public void repairWhatIsDue(Destination to, List<Mirror> mirrors, Consumer<String> faults) {
    for (Mirror mirror : mirrors) {
      if (to.sink().inventory().isPresent() && isDue(mirror.ledger(), to)) {
        AuditReport report = audit(mirror, to, new AuditOrder(SCHEDULE, null, ghost -> {}));
        AuditReport.Faults others = requireNonNull(report.managed());
        if (report.ghosts() + others.missing() + others.outdated() > 0) {
          faults.accept(
              "Sink '%s' had %d ghosts, %d missing records and %d old revisions of source '%s'. Their repair was queued."
                  .formatted(
                      to.name(),
                      report.ghosts(),
                      others.missing(),
                      others.outdated(),
                      mirror.name()));
        }
      }
    }
  }

  /** Makes every audit of our own sinks due. */
  public void callForAll() {
    for (Mirror mirror : engine.mirrors().all()) {
      mirror
          .ledger()
          .update(
              tx ->
                  engine
                      .delivery()
                      .destinations()
                      .forEach(to -> tx.audits().put(to.id(), AuditLog.Entry.DUE)));
    }
  }

  /** Faults that a person found and did not fix are due at once. */
  private boolean isDue(SourceLedger source, Destination to) {
    Optional<AuditLog.Entry> latest = source.read(tables -> tables.audits().latest(to.id()));
    return latest
            .filter(
                audit ->
                    !audit.repaired() && audit.ghosts() + audit.missing() + audit.outdated() > 0)
            .isPresent()
        || !engine
            .ledger()
            .now()
            .isBefore(latest.map(AuditLog.Entry::at).orElse(source.addedAt()).plus(every));
  }
}
