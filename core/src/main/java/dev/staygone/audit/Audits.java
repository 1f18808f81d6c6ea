package dev.staygone.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.Engine;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.SpellingAdvice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the audit that an operator asked for, on a managed or an unmanaged sink. */
public final class Audits {

  private final Engine engine;
  private final Map<String, ForeignSink> foreign;
  private final Function<String, Optional<Advice>> rewrite;
  private final Runnable afterRepair;

  /**
   * Builds the audits of every sink.
   *
   * @param rewrite finishes the erasures that wait for an unmanaged sink's files, and says why any
   *     still wait
   * @param afterRepair runs after a managed sink was fixed, since that may resolve an alert
   */
  public Audits(
      Engine engine,
      Map<String, ForeignSink> foreign,
      Function<String, Optional<Advice>> rewrite,
      Runnable afterRepair) {
    this.engine = engine;
    this.foreign = foreign;
    this.rewrite = rewrite;
    this.afterRepair = afterRepair;
  }

  /** The sink may be left out where the config has only one. */
  public AuditReport audit(String source, @Nullable String sink, AuditOptions options) {
    // A source that has left the config may still have erased records in an unmanaged store.
    RegisteredSource registered =
        sink != null && foreign.containsKey(sink)
            ? engine.sources().namedOrDeparted(source)
            : engine.sources().named(source);
    List<RegisteredSink> ours = engine.delivery().sinks();
    List<String> names =
        Stream.concat(ours.stream().map(RegisteredSink::name), foreign.keySet().stream()).toList();
    String name = sink == null && names.size() == 1 ? names.get(0) : sink;
    if (name == null || !names.contains(name)) {
      throw Problem.notFound(
          name == null ? "An audit needs a sink's name." : "The config has no sink '" + name + "'.",
          SpellingAdvice.advice(requireNonNullElse(name, ""), names));
    }
    if (options.approved() != null && (options.fixer() == null || !foreign.containsKey(name))) {
      throw Problem.badInput(
          "An approval goes with a fix of a sink that has managed: false.",
          "Add --fix, or leave the approval out.");
    }
    ForeignSink theirs = foreign.get(name);
    if (theirs != null) {
      return audit(registered, name, theirs, options).without(new ErasedIds(engine.ledger()));
    }
    return audit(registered, ours.get(names.indexOf(name)), options);
  }

  private AuditReport audit(
      RegisteredSource registered, String name, ForeignSink theirs, AuditOptions options) {
    if (!theirs.mayHold(registered.ledger())) {
      throw Problem.badInput(
          "Sink '%s' does not hold the records of source '%s'.".formatted(name, registered.name()),
          "If it does, add the source to sinks." + name + ".sources.");
    }
    AuditReport report =
        new ForeignAudit(registered, name, theirs, storeOf(name), options).run(engine.workspace());
    return options.fixer() != null && storeOf(name).needsRewrite()
        ? rewrite.apply(name).map(report::incomplete).orElse(report)
        : report;
  }

  private ForeignStores.Entry storeOf(String name) {
    return requireNonNull(ForeignBinding.find(engine.ledger(), foreign).configured().get(name));
  }

  private AuditReport audit(RegisteredSource registered, RegisteredSink to, AuditOptions options) {
    if (to.sink().inventory().isEmpty()) {
      throw Problem.badInput(
          "Sink '" + to.name() + "' cannot be read back.",
          "Audit its store through a second sink with managed: false.");
    }
    AuditReport report =
        ManagedAudit.onRequest(registered, to, engine.delivery(), engine.workspace(), options);
    if (options.fixer() != null) {
      afterRepair.run();
    }
    return report;
  }
}
