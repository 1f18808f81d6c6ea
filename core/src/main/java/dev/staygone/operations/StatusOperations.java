package dev.staygone.operations;

import dev.staygone.alert.AlertSender;
import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.spi.Problem;
import dev.staygone.window.PassHistory;
import dev.staygone.window.SourceLoad;
import dev.staygone.window.Status;
import dev.staygone.window.WindowReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reports on the deletion windows, and checks the alerts that watch them. */
public final class StatusOperations {
  private final Engine engine;
  private final SourceRegistry registry;
  private final DeliveryMode mode;

  StatusOperations(Engine engine, DeliveryMode mode) {
    this.engine = engine;
    this.registry = engine.sources();
    this.mode = mode;
  }

  public Status current() {
    return Status.read(engine.ledger(), registry, engine.delivery(), engine.alertSender());
  }

  public PassHistory passes(String source) {
    return PassHistory.read(registry.namedOrDeparted(source));
  }

  /** The window that one source, or with null every source, achieved over a period. */
  public WindowReport report(@Nullable String source, Instant from, Instant to) {
    return WindowReport.read(
        engine.ledger(),
        source == null ? registry.withDeparted() : List.of(registry.namedOrDeparted(source)),
        engine.delivery(),
        from,
        to);
  }

  /** A pulled source's load as its passes measured it, from which a plan is priced. */
  public SourceLoad measuredLoad(String source) {
    if (registry.named(source) instanceof RegisteredSource.Pulled pulled) {
      return SourceLoad.measured(pulled);
    }
    throw Problem.badInput(
        "Source '" + source + "' is pushed, so it has no passes to price.",
        "Name a pulled source.");
  }

  /** Checks every window, and sends the alerts that are due. */
  public void checkAlerts() {
    mode.checkAlerts();
  }

  /** Sends a test alert to one pager, or with null to every pager. */
  public Map<String, AlertSender.Trial> testPagers(@Nullable String pager) {
    return engine.alertSender().trial(pager);
  }

  /** Throws if the ledger cannot be read. Returns how many sources it has. */
  public int pingLedger() {
    return engine.ledger().sources().size();
  }
}
