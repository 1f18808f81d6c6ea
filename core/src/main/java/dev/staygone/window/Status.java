package dev.staygone.window;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.Departure;
import dev.staygone.deliver.Destination;
import dev.staygone.ledger.AuditLog;
import dev.staygone.ledger.Catalog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Mirrors;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The window clock for a whole installation.
 *
 * @param unsentPages alerts that some pager has not accepted
 * @param warnings gaps in the set-up, such as having no pager
 */
public record Status(
    Instant at,
    Map<String, SourceStatus> sources,
    Map<String, SinkStatus> sinks,
    ErasureStatus erasures,
    List<String> pagers,
    long unsentPages,
    List<String> warnings) {
  /**
   * What one sink has yet to receive.
   *
   * @param oldestDeletion when the oldest deletion among that was queued
   * @param audits the latest, by source
   */
  public record SinkStatus(
      long backlog, @Nullable Instant oldestDeletion, Map<String, AuditLog.Entry> audits) {}

  public boolean needsPerson() {
    return !allMet() || sources.values().stream().anyMatch(SourceStatus::needsPerson);
  }

  /** Whether every window is. */
  public boolean allMet() {
    return erasures.window() == Proof.State.MET
        && sources.values().stream().allMatch(source -> source.window() == Proof.State.MET);
  }

  public static Status read(Ledger ledger, Mirrors mirrors, Delivery delivery, Paging paging) {
    Map<String, SourceStatus> sources = new LinkedHashMap<>();
    for (Mirror mirror : mirrors.withDeparted()) {
      SourceStatus source = SourceStatus.read(mirror, delivery);
      if (!(mirror instanceof Mirror.Departed) || source.advice() != null) {
        sources.put(mirror.name(), source);
      }
    }
    Map<String, SinkStatus> sinks = new LinkedHashMap<>();
    delivery.destinations().forEach(to -> sinks.put(to.name(), sink(ledger, to)));
    List<String> warnings = new ArrayList<>();
    if (paging.pagers().isEmpty()) {
      warnings.add("No pager is set, so no one hears of a halt or a breach. Add one under alerts.");
    }

    for (Catalog.SinkEntry sink : ledger.read(shared -> shared.catalog().sinks())) {
      if (!sinks.containsKey(sink.name()) && sink.isTracked()) {
        Advice left = Departure.advice(sink);
        warnings.add(left.cause() + " " + left.nextStep());
      }
    }
    delivery.destinations().stream()
        .filter(to -> to.sink().inventory().isEmpty())
        .forEach(
            to ->
                warnings.add(
                    "Sink '"
                        + to.name()
                        + "' cannot be read back, so the window covers only what was delivered to it."));
    return new Status(
        ledger.now(),
        sources,
        sinks,
        ErasureStatus.read(ledger, mirrors.erasureWindow()),
        paging.pagers(),
        paging.unsent(),
        warnings);
  }

  private static SinkStatus sink(Ledger ledger, Destination to) {
    List<SourceLedger> sources = ledger.sources();
    Map<String, AuditLog.Entry> audits = new LinkedHashMap<>();
    sources.forEach(
        source ->
            source
                .read(tables -> tables.audits().latest(to.id()))
                .ifPresent(audit -> audits.put(source.name(), audit)));
    return new SinkStatus(
        sources.stream()
            .mapToLong(source -> source.read(tables -> tables.outbox().backlog(to.id())))
            .sum(),
        sources.stream()
            .flatMap(
                source -> source.read(tables -> tables.outbox().oldestUrgent(to.id())).stream())
            .min(Comparator.naturalOrder())
            .orElse(null),
        audits);
  }
}
