package dev.staygone.window;

import dev.staygone.alert.AlertSender;
import dev.staygone.audit.tables.AuditLog;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.DetachedStore;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of every window in an installation.
 *
 * @param foreignStores the stores that other pipelines write
 * @param unsentPages alerts that some pager has not accepted
 * @param warnings gaps in the set-up, such as having no pager
 */
public record Status(
    Instant at,
    Map<String, SourceStatus> sources,
    Map<String, SinkStatus> sinks,
    Map<String, ForeignStatus> foreignStores,
    ErasureStatus erasures,
    List<String> pagers,
    long unsentPages,
    List<String> warnings) {
  /**
   * One sink's backlog and audits.
   *
   * @param oldestDeletion when the oldest undelivered deletion was queued
   * @param audits the latest audit of each source
   */
  public record SinkStatus(
      long backlog, @Nullable Instant oldestDeletion, Map<String, AuditLog.Entry> audits) {}

  public boolean needsPerson() {
    return !allMet() || sources.values().stream().anyMatch(SourceStatus::needsPerson);
  }

  /** Whether the erasure window and every source's deletion window are met. */
  public boolean allMet() {
    return erasures.window() == Proof.State.MET
        && sources.values().stream().allMatch(source -> source.window() == Proof.State.MET);
  }

  public static Status read(
      Ledger ledger, SourceRegistry registry, Delivery delivery, AlertSender sender) {
    Map<String, SourceStatus> sources = new LinkedHashMap<>();
    for (RegisteredSource registered : registry.withDeparted()) {
      SourceStatus source = SourceStatus.read(registered, delivery);
      if (!(registered instanceof RegisteredSource.Departed) || source.advice() != null) {
        sources.put(registered.name(), source);
      }
    }
    Map<String, SinkStatus> sinks = new LinkedHashMap<>();
    delivery.sinks().forEach(to -> sinks.put(to.name(), sink(ledger, to)));
    List<String> warnings = new ArrayList<>();
    if (sender.pagers().isEmpty()) {
      warnings.add("No pager is set, so no one hears of a halt or a breach. Add one under alerts.");
    }

    for (SourceCatalog.SinkEntry sink : ledger.read(shared -> shared.catalog().sinks())) {
      if (!sinks.containsKey(sink.name()) && sink.isTracked()) {
        Advice left = DetachedStore.advice(sink);
        warnings.add(left.cause() + " " + left.nextStep());
      }
    }
    delivery.sinks().stream()
        .filter(to -> to.sink().inventory().isEmpty())
        .forEach(
            to ->
                warnings.add(
                    "Sink '"
                        + to.name()
                        + "' cannot be read back, so the window covers only what was delivered to it."));
    for (String name : registry.names()) {
      long old = registry.named(name).ledger().read(tx -> tx.chunkHistory().countOld());
      if (old > 0) {
        warnings.add(
            "Source '%s' has %d %s with the chunks of 0.1.0. To cut and embed again, run: staygone reprocess %1$s"
                .formatted(name, old, old == 1 ? "record" : "records"));
      }
    }
    Map<String, ForeignStatus> foreign = ForeignStatus.readAll(ledger, registry);
    foreign.forEach(
        (name, store) -> {
          if (store.hidesStaleText()) {
            warnings.add(
                "Sink '"
                    + name
                    + "' gives only its IDs, so the window covers its deleted records and not its stale text.");
          }
        });
    return new Status(
        ledger.now(),
        sources,
        sinks,
        foreign,
        ErasureStatus.read(ledger, registry.erasureWindow()),
        sender.pagers(),
        sender.unsent(),
        warnings);
  }

  private static SinkStatus sink(Ledger ledger, RegisteredSink to) {
    List<SourceLedger> sources = ledger.sources();
    Map<String, AuditLog.Entry> audits = new LinkedHashMap<>();
    sources.forEach(
        source ->
            source
                .read(tx -> AuditLog.in(tx).latest(to.id()))
                .ifPresent(audit -> audits.put(source.name(), audit)));
    return new SinkStatus(
        sources.stream().mapToLong(source -> source.read(tx -> tx.outbox().backlog(to.id()))).sum(),
        sources.stream()
            .flatMap(source -> source.read(tx -> tx.outbox().oldestUrgent(to.id())).stream())
            .min(Comparator.naturalOrder())
            .orElse(null),
        audits);
  }
}
