package dev.staygone.audit;

import dev.staygone.audit.tables.AuditLog;
import dev.staygone.deliver.Deliverer;
import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.deliver.StoreComparison;
import dev.staygone.gate.DeletionCause;
import dev.staygone.gate.LifecycleState;
import dev.staygone.gate.Witness;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.ErasureGate;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.ProofDelays;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Spill;
import dev.staygone.storage.Pagination;
import dev.staygone.window.AuditAge;
import dev.staygone.workspace.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares one of our own sinks with the ledger, beside deliveries. Repairs go through the outbox,
 * and count only once a second reading finds them made.
 */
final class ManagedAudit implements AutoCloseable {
  private final RegisteredSource registeredSource;
  private final SourceLedger source;
  private final RegisteredSink to;
  private final Deliverer deliverer;
  private final AuditOptions order;
  private final boolean scheduled;

  private final Spill faultyKeys;
  private final Map<Hash, Outbox.Repair> repairs = new TreeMap<>();
  private final Set<Hash> erasedGhosts = new HashSet<>();
  private final List<String> sample = new ArrayList<>();
  private final Set<Advice> problems = new LinkedHashSet<>();

  /** Whether a repair would have to wait behind a long load. */
  private boolean busy;

  private long removed;
  private long unrepaired;

  private ManagedAudit(
      RegisteredSource registeredSource,
      RegisteredSink to,
      Delivery delivery,
      Workspace workspace,
      AuditOptions order,
      boolean scheduled) {
    this.registeredSource = registeredSource;
    this.source = registeredSource.ledger();
    this.to = to;
    this.deliverer = delivery.deliverer(to).inShortWrites();
    this.order = order;
    this.scheduled = scheduled;
    this.faultyKeys = workspace.spill();
  }

  /** With no fixer it changes nothing, in the store or in the ledger. */
  static AuditReport ordered(
      RegisteredSource registeredSource,
      RegisteredSink to,
      Delivery delivery,
      Workspace workspace,
      AuditOptions order) {
    try (ManagedAudit audit =
        new ManagedAudit(registeredSource, to, delivery, workspace, order, false)) {
      return audit.run();
    }
  }

  /** With no fixer it only records what it found. */
  static AuditReport scheduled(
      RegisteredSource registeredSource,
      RegisteredSink to,
      Delivery delivery,
      Workspace workspace,
      @Nullable Operator fixer) {
    try (ManagedAudit audit =
        new ManagedAudit(
            registeredSource,
            to,
            delivery,
            workspace,
            new AuditOptions(fixer, null, ghost -> {}),
            true)) {
      return audit.run();
    }
  }

  private AuditReport run() {
    boolean fixes = order.fixer() != null;
    boolean records = fixes || scheduled;
    boolean exists = records || claimIfItExists();
    if (records) {
      deliverer.checkStore();
    }
    busy = source.read(transaction -> transaction.outbox().backlog(to.id())) > Pagination.SIZE;
    FaultCounts found = read(exists);
    queueRepairs();
    FaultCounts left = fixes && found.any() ? repair(found) : found;
    Stream.of(found, left)
        .flatMap(counts -> Stream.ofNullable(counts.failure))
        .forEach(problems::add);
    if (fixes && unrepaired > 0 && problems.isEmpty() && (left.exposures() > 0 || !busy)) {
      problems.add(
          new Advice(
              "Sink '%s' took the repairs, and still has %d records wrong."
                  .formatted(to.name(), unrepaired),
              "Look for a trigger, rule or job that undoes them, or for a limit on a record's size."));
    }
    boolean repaired = fixes && unrepaired == 0 && left.failure == null;
    if (records) {
      source.update(tx -> record(tx, found, left, repaired));
    }
    return new AuditReport(
        problems.isEmpty() ? AuditReport.Status.OK : AuditReport.Status.INCOMPLETE,
        found.stored,
        found.ghosts,
        removed,
        null,
        new AuditReport.Faults(found.missing, found.outdated, found.pending, repaired),
        sample,
        List.copyOf(problems));
  }

  /** A claim would create a store that is missing. */
  private boolean claimIfItExists() {
    if (to.sink().ownership().filter(store -> store.ledgerId().isEmpty()).isPresent()) {
      return false;
    }
    deliverer.holdingSink(() -> to.sink().claim(source.ledger().id()));
    return true;
  }

  private FaultCounts read(boolean exists) {
    FaultCounts counts = new FaultCounts(source.ledger().now());
    try (StoreComparison comparison = deliverer.comparison(source)) {
      counts.settled = comparison.settled();
      if (scheduled && order.fixer() != null) {
        // A deletion that was about to go anyway is no ghost.
        attempt(deliverer::deliverUrgent);
      }
      if (exists) {
        counts.failure = failureOf(comparison::readStore);
      }
      comparison.forEach(
          finding -> {
            FaultCounts.Kind kind = counts.count(finding, scheduled);
            if (kind != null) {
              note(finding, kind);
            }
          });
    }
    return counts;
  }

  private void note(StoreComparison.Finding finding, FaultCounts.Kind kind) {
    faultyKeys.add(finding.key(), 1).put((byte) (kind == FaultCounts.Kind.GHOST ? 1 : 0));
    LedgerRecord record = finding.record();
    if (kind == FaultCounts.Kind.GHOST) {
      Witness witness = record == null ? null : record.witness();
      Ghost ghost =
          new Ghost(
              finding.id(),
              finding.key(),
              witness == null ? DeletionCause.SOURCE : witness.cause());
      order.ghosts().accept(ghost);
      if (sample.size() < AuditReport.SAMPLE) {
        sample.add(ghost.id());
      }
      if (record != null && record.state() == LifecycleState.ERASED && order.fixer() != null) {
        if (isBeingErased(finding.key())) {
          // The request may have read this store back before the record returned.
          source.update(tx -> tx.stores().reopenReadings(to.id()));
        } else {
          erasedGhosts.add(finding.key());
        }
      }
    }
    // A parser that has changed makes every text differ, and must not empty the store.
    repairs.put(
        finding.key(),
        kind == FaultCounts.Kind.MISSING
            ? Outbox.Repair.ADD
            : finding.held() == StoreComparison.Held.OTHER_TEXT && !busy
                ? Outbox.Repair.REPLACE
                : Outbox.Repair.WITHDRAW);
    if (repairs.size() == Pagination.SIZE) {
      queueRepairs();
    }
  }

  private boolean isBeingErased(Hash key) {
    return source.read(transaction -> transaction.erasures().naming(source.id(), key)).stream()
        .anyMatch(request -> request.completedAt() == null);
  }

  private void queueRepairs() {
    Operator fixer = order.fixer();
    if (fixer != null && !repairs.isEmpty()) {
      source.update(tx -> tx.outbox().repair(to.id(), repairs));
    }
    // A removal would leave their bytes, so they get a request and a receipt of their own.
    if (fixer != null && !erasedGhosts.isEmpty()) {
      ErasureGate.erase(
          source.ledger(),
          List.of(new ErasureGate.Target(source, erasedGhosts)),
          ErasureLog.Basis.AUDIT,
          fixer);
    }
    erasedGhosts.clear();
    repairs.clear();
  }

  /** Delivers the repairs, and returns what a second reading still finds. */
  private FaultCounts repair(FaultCounts found) {
    attempt(
        busy || found.outdated + found.missing == 0
            ? deliverer::deliverUrgent
            : () -> deliverer.deliverAll(false));
    FaultCounts left = new FaultCounts(source.ledger().now());
    try (StoreComparison comparison = deliverer.comparison(source)) {
      left.settled = comparison.settled();
      left.failure = failureOf(comparison::readStore);
      Cursor faulty = faultyKeys.read();
      AtomicBoolean more = new AtomicBoolean(faulty.next());
      comparison.forEach(
          finding -> {
            // A ghost that the ledger never knew has no finding once it is gone.
            for (;
                more.get() && faulty.key().compareTo(finding.key()) < 0;
                more.set(faulty.next())) {
              removed++;
            }
            if (more.get() && faulty.key().equals(finding.key())) {
              checkRepair(finding, faulty.payload().get() == 1, left);
              more.set(faulty.next());
            }
          });
      for (; more.get(); more.set(faulty.next())) {
        removed++;
      }
    }
    removed = left.failure == null ? removed : 0;
    return left;
  }

  private void checkRepair(StoreComparison.Finding finding, boolean wasGhost, FaultCounts left) {
    boolean live = finding.record() != null && finding.record().isLive();
    boolean awaited =
        live
            && !finding.moved()
            && finding.held() != StoreComparison.Held.SAME
            && finding.waits() != Outbox.Wait.DEAD_LETTER;
    if (left.count(finding, false) != null || awaited) {
      unrepaired++;
    } else if (wasGhost) {
      removed++;
    }
  }

  private void record(WriteTransaction tx, FaultCounts found, FaultCounts left, boolean repaired) {
    AuditLog.Writer audits = AuditLog.in(tx);
    audits.put(
        to.id(),
        new AuditLog.Entry(found.began, found.ghosts, found.missing, found.outdated, repaired));
    Advice unread = found.failure != null ? found.failure : left.failure;
    if (unread != null || left.exposures() > 0) {
      String failure =
          problems.stream()
              .findFirst()
              .map(Advice::cause)
              .orElse(
                  "It has %d ghosts and %d outdated records."
                      .formatted(left.ghosts, left.outdated));
      audits.markFailed(to.id(), failure, found.unexplained && left.exposures() > 0);
      return;
    }
    AuditAge age = AuditAge.read(registeredSource, tx, tx.catalog().sink(to.id()));
    // A late audit that finds nothing shows no breach. One that finds something cannot say since
    // when.
    if (age.isLate(tx.now()) && (found.unexplained || age.standing().failure() != null)) {
      tx.proofDelays()
          .add(
              tx.nextSequence(),
              new ProofDelays.Delay(age.since(), tx.now(), BreachCause.UNAUDITED));
    }
    audits.markClean(to.id(), Collections.min(List.of(found.began, tx.now())), found.settled);
    if (order.fixer() == null && found.missing > 0) {
      audits.markFailed(to.id(), "It lacks %d records.".formatted(found.missing), false);
    }
  }

  private void attempt(Runnable delivery) {
    Optional.ofNullable(failureOf(delivery)).ifPresent(problems::add);
  }

  private static @Nullable Advice failureOf(Runnable work) {
    try {
      work.run();
      return null;
    } catch (Problem outage) {
      if (Thread.currentThread().isInterrupted()) {
        throw outage;
      }
      return Advice.of(outage);
    }
  }

  @Override
  public void close() {
    faultyKeys.close();
  }
}
