package dev.staygone.operations;

import dev.staygone.audit.AuditSchedule;
import dev.staygone.deliver.Delivery;
import dev.staygone.engine.DeliveryMode;
import dev.staygone.engine.Engine;
import dev.staygone.engine.Service;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.window.WindowMonitor;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Does an operation's follow-up work on the calling thread, as a command must before it exits. An
 * alert that cannot be sent stays queued, and is reported as a warning.
 */
final class InlineDelivery implements DeliveryMode {
  private final Engine engine;
  private final EngineSettings settings;
  private final AuditSchedule audits;
  private final WindowMonitor monitor;

  InlineDelivery(Engine engine, EngineSettings settings) {
    this.engine = engine;
    this.settings = settings;
    this.audits = settings.auditSchedule(engine, settings.warnings());
    this.monitor = new WindowMonitor(engine.ledger(), engine.sources(), engine.delivery());
  }

  @Override
  public Delivery.Report afterDeletions() {
    Delivery.Report report = engine.delivery().urgent();
    sendAlerts();
    return report;
  }

  @Override
  public Delivery.Report afterChanges() {
    // An alert must not wait behind a long load.
    sendAlerts();
    Delivery.Report report = engine.delivery().everything();
    audits.repairDue();
    Map<String, Delivery.SinkReport> adopted = cleanEach();
    monitor.check();
    sendAlerts();
    return report.with(adopted);
  }

  @Override
  public Delivery.Report cleanAdopted() {
    Map<String, Delivery.SinkReport> adopted = cleanEach();
    if (!adopted.isEmpty()) {
      monitor.check();
      sendAlerts();
    }
    return Delivery.Report.NOTHING.with(adopted);
  }

  private Map<String, Delivery.SinkReport> cleanEach() {
    Map<String, Delivery.SinkReport> reports = new LinkedHashMap<>();
    settings.adoptedStores(engine).forEach(store -> reports.put(store.name(), store.clean()));
    return reports;
  }

  @Override
  public void checkAlerts() {
    audits.readBackLate();
    monitor.check();
    sendAlerts();
  }

  @Override
  public void afterSync() {
    new Upkeep(engine, settings, this, settings.warnings()).runOnce();
    Service.Heartbeat heartbeat = settings.heartbeat();
    try {
      if (heartbeat != null && new StatusOperations(engine, this).current().allMet()) {
        heartbeat.send().run();
      }
    } catch (Problem outage) {
      settings.warnings().accept(Advice.of(outage));
    }
  }

  private void sendAlerts() {
    engine.alertSender().send().forEach(settings.warnings());
    engine.alertSender().closeResolved();
  }
}
