package dev.staygone.audit;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.deliver.Destination;
import dev.staygone.engine.Engine;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Spelling;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Audits sinks, when a person asks and on a schedule. */
public final class Audits {

  private final Engine engine;
  private final Map<String, Foreign> foreign;

  public Audits(Engine engine, Map<String, Foreign> foreign) {
    this.engine = engine;
    this.foreign = foreign;
  }

  /** The same, delivering its repairs as that engine does. */
  public Audits with(Engine other) {
    return new Audits(other, foreign);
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
    if (to.sink().inventory().isEmpty()) {
      throw Problem.badInput(
          "Sink '" + to.name() + "' cannot be read back.",
          "Audit its store through a second sink with managed: false.");
    }
    AuditReport report =
        ManagedAudit.ordered(mirror, to, engine.delivery(), engine.workspace(), order);
    if (order.fixer() != null) {
      engine.page();
    }
    return report;
  }
}
