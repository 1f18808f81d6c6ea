package dev.staygone.window;

import dev.staygone.alert.Alerts;
import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The window that each source really achieved over a period. It names no record, so it can be
 * handed on.
 */
public record WindowReport(
    String ledger, Instant from, Instant to, Instant generatedAt, Map<String, Source> sources) {
  /**
   * The result for one source.
   *
   * @param achievedWindow the greatest age that its proof reached
   * @param deleted records deleted in the period, by any path
   */
  public record Source(
      Duration deletionWindow,
      Duration achievedWindow,
      boolean met,
      long completePasses,
      long otherPasses,
      long deleted,
      List<Breach> breaches,
      List<Incident> pages) {}

  /**
   * A time in which the proof was older than the window.
   *
   * @param ongoing whether it still lasted at the period's end
   */
  public record Breach(
      Instant from, Instant to, Duration duration, boolean ongoing, List<BreachCause> causes) {}

  /** An alert that was open during the period. */
  public record Incident(
      Alerts.Kind kind, Instant raisedAt, @Nullable Instant resolvedAt, String summary) {}

  public static WindowReport read(
      Ledger ledger,
      List<RegisteredSource> registered,
      Delivery delivery,
      Instant from,
      Instant until) {
    Instant now = ledger.now();
    Instant to = Collections.min(List.of(until, now));
    if (!from.isBefore(to)) {
      throw Problem.badInput(
          "The period is empty: it begins at %s and ends at %s.".formatted(from, to),
          "Give a start that is in the past, and before the end.");
    }
    Map<String, Source> sources = new LinkedHashMap<>();
    for (RegisteredSource source : registered) {
      sources.put(
          source.name(),
          source
              .ledger()
              .read(
                  tx ->
                      source(
                          source,
                          tx,
                          new ProofTimeline(source, tx, delivery, from, to),
                          from,
                          to)));
    }
    return new WindowReport(ledger.id(), from, to, now, sources);
  }

  private static Source source(
      RegisteredSource source,
      ReadTransaction tx,
      ProofTimeline timeline,
      Instant from,
      Instant to) {
    List<PassLog.Entry> passes =
        PassLog.in(tx).since(from).stream()
            .filter(pass -> !pass.ended().isAfter(to) && pass.isPass())
            .toList();
    long complete =
        passes.stream().filter(pass -> pass.ending() == PassLog.Ending.COMPLETE).count();
    List<Breach> breaches = timeline.breaches();
    List<Incident> pages =
        Alerts.in(tx).about(source.name(), from).stream()
            .filter(alert -> !alert.raisedAt().isAfter(to))
            .map(
                alert ->
                    new Incident(
                        alert.topic().kind(),
                        alert.raisedAt(),
                        alert.resolvedAt(),
                        alert.summary()))
            .toList();
    return new Source(
        source.window().limit(),
        timeline.greatestAge(),
        breaches.isEmpty()
            && pages.stream()
                .noneMatch(
                    alert ->
                        alert.kind() == Alerts.Kind.BREACH && !alert.raisedAt().isBefore(from)),
        complete,
        passes.size() - complete,
        tx.deletions(from, to),
        breaches,
        pages);
  }
}
