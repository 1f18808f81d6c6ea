package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.Destination;
import dev.staygone.engine.FollowUp;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Operator;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Mirrors;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Timer;
import dev.staygone.sync.Workspace;
import dev.staygone.window.AuditAge;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides which of our own sinks are due for an audit, and runs those on the caller's thread. */
public final class AuditSchedule implements FollowUp.Auditor {
  private static final Operator SCHEDULE = new Operator("audit_every", null);
  private static final Duration SHORTEST_REST = Duration.ofMinutes(1);
  private static final int REST_FACTOR = 10;

  private final Mirrors mirrors;
  private final Delivery delivery;
  private final Workspace workspace;
  private final Duration every;
  private final Consumer<Advice> findings;

  /** For each source and sink, the rest after an audit that did not leave the sink clean. */
  private final Map<List<Integer>, Timer> rests = new ConcurrentHashMap<>();

  /**
   * Audits more often than {@code every} where a source's window needs that.
   *
   * @param findings hears of faults and failures, in words that name no record
   */
  public AuditSchedule(
      Mirrors mirrors,
      Delivery delivery,
      Workspace workspace,
      Duration every,
      Consumer<Advice> findings) {
    this.mirrors = mirrors;
    this.delivery = delivery;
    this.workspace = workspace;
    this.every = every;
    this.findings = findings;
  }

  @Override
  public void repairDue() {
    workspace.sideBySide(delivery.destinations(), this::repairDue);
  }

  public void repairDue(Destination to) {
    run(
        to,
        SCHEDULE,
        (age, now) ->
            age.standing().demanded()
                || age.standing().failure() != null
                || age.isOlderThan(cadence(age), now));
  }

  @Override
  public void readBackLate() {
    workspace.sideBySide(
        delivery.destinations(),
        to -> run(to, null, (age, now) -> age.standing().demanded() || age.isLate(now)));
  }

  private Duration cadence(AuditAge age) {
    return Collections.min(List.of(every, age.longestCadence()));
  }

  private void run(Destination to, @Nullable Operator fixer, BiPredicate<AuditAge, Instant> isDue) {
    if (to.sink().inventory().isEmpty()) {
      return;
    }
    for (Mirror mirror : mirrors.withDeparted()) {
      Ledger ledger = mirror.ledger().ledger();
      Timer rest =
          rests.computeIfAbsent(List.of(mirror.ledger().id(), to.id()), pair -> new Timer());
      BooleanSupplier due = () -> isDue.test(age(mirror, to), ledger.now());
      if ((fixer != null && !rest.isOver(ledger.now())) || !due.getAsBoolean()) {
        continue;
      }
      // Another process that is at it will record what it finds.
      Optional<Locks.Held> turn = ledger.locks().tryAcquire("audit-" + to.id());
      if (turn.isEmpty()) {
        return;
      }
      try (Locks.Held unused = turn.get()) {
        if (due.getAsBoolean() && !audit(mirror, to, fixer, rest)) {
          return;
        }
      }
    }
  }

  private static AuditAge age(Mirror mirror, Destination to) {
    return mirror
        .ledger()
        .read(tables -> AuditAge.read(mirror, tables, tables.catalog().sink(to.id())));
  }

  /** Returns whether the sink could be reached. */
  private boolean audit(Mirror mirror, Destination to, @Nullable Operator fixer, Timer rest) {
    Ledger ledger = mirror.ledger().ledger();
    Instant began = ledger.now();
    boolean reached = true;
    try {
      AuditReport report = ManagedAudit.scheduled(mirror, to, delivery, workspace, fixer);
      tell(mirror, to, report);
    } catch (Problem outage) {
      if (Thread.currentThread().isInterrupted()) {
        throw outage;
      }
      mirror.ledger().update(tx -> tx.audits().markFailed(to.id(), outage.reason(), false));
      findings.accept(Advice.of(outage));
      reached = false;
    }
    AuditAge age = age(mirror, to);
    if (fixer != null && age.standing().failure() != null) {
      Duration took = Duration.between(began, ledger.now()).abs();
      rest.start(
          ledger.now(),
          Collections.min(
              List.of(
                  cadence(age).dividedBy(4),
                  Collections.max(List.of(SHORTEST_REST, took.multipliedBy(REST_FACTOR))))));
    }
    return reached;
  }

  private void tell(Mirror mirror, Destination to, AuditReport report) {
    AuditReport.Faults others = requireNonNull(report.managed());
    if (report.ghosts() + others.missing() + others.outdated() > 0) {
      findings.accept(
          new Advice(
              "Sink '%s' had %d ghosts, %d missing records and %d outdated ones of source '%s'. %s"
                  .formatted(
                      to.name(),
                      report.ghosts(),
                      others.missing(),
                      others.outdated(),
                      mirror.name(),
                      others.repaired() ? "They were repaired." : "They are not all repaired."),
              "Find out what else writes to that store."));
    }
    report.problems().forEach(findings);
  }

  /** Makes every audit due. */
  public void demandAll() {
    for (Mirror mirror : mirrors.withDeparted()) {
      mirror
          .ledger()
          .update(tx -> delivery.destinations().forEach(to -> tx.audits().demand(tx, to.id())));
    }
  }
}
