package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.tables.Adoptions;
import dev.staygone.audit.tables.DelayedRemovals;
import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.deliver.Delivery;
import dev.staygone.engine.Engine;
import dev.staygone.engine.Guards;
import dev.staygone.guard.Guard;
import dev.staygone.guard.HeldChunks;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Problem;
import dev.staygone.storage.lock.Locks;
import dev.staygone.window.Proof;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A store with {@code managed: deletions}, which the engine audits and fixes by itself. A complete
 * run proves the store as far as the ledger was proven when the run began.
 */
public final class AdoptedStore {
  private static final AuditOptions CLEANING =
      new AuditOptions(new Operator("managed: deletions", null), null, finding -> {});

  /** A proof younger than this share of the window is not worth a line in the reports' log. */
  private static final int SHARES_OF_WINDOW = 20;

  private final Engine engine;
  private final Map<String, ForeignSink> foreign;
  private final String name;
  private final ForeignSink sink;
  private final RegisteredSource source;

  /** The ledger as a run found it, before it read the store. */
  private record Start(Instant at, long counter, @Nullable Instant proof) {}

  private AdoptedStore(Engine engine, Map<String, ForeignSink> foreign, String name) {
    this.engine = engine;
    this.foreign = foreign;
    this.name = name;
    this.sink = requireNonNull(foreign.get(name));
    this.source = AdoptionBinding.sourceOf(engine.sources(), name, sink);
  }

  public static List<AdoptedStore> among(Engine engine, Map<String, ForeignSink> foreign) {
    return foreign.entrySet().stream()
        .filter(sink -> sink.getValue().isAdopted())
        .map(sink -> new AdoptedStore(engine, foreign, sink.getKey()))
        .toList();
  }

  /** Finds every guard, those on the adopted ones among these stores too. */
  public static Guards guards(Engine engine, Map<String, ForeignSink> foreign) {
    return new Guards(
        engine, among(engine, foreign).stream().flatMap(store -> store.guard().stream()).toList());
  }

  Optional<Guard> guard() {
    return sink.guard(source.ledger(), name);
  }

  public String name() {
    return name;
  }

  RegisteredSource source() {
    return source;
  }

  ForeignSink sink() {
    return sink;
  }

  ForeignStores.Entry entry() {
    return requireNonNull(ForeignBinding.find(engine.ledger(), foreign).configured().get(name));
  }

  @Nullable Instant ledgerProof(ReadTransaction tx) {
    return Proof.ofLedger(source, tx, engine.delivery()).provenAsOf();
  }

  /** Before its first pass, or under other settings, the ledger cannot stand in for a source. */
  boolean isReady(ReadTransaction tx) {
    return tx.hasCurrentSettings() && (!tx.isPulled() || !PassLog.in(tx).latest(1).isEmpty());
  }

  /** Runs now, or as soon as another process has ended its run. It counts the records removed. */
  public Delivery.SinkReport clean() {
    return clean(Duration.ZERO);
  }

  /**
   * The same, leaving a gone record's held rows until their writer has been quiet for this long.
   */
  Delivery.SinkReport clean(Duration quiet) {
    if (!source.ledger().read(this::isReady)) {
      return new Delivery.SinkReport(0, null);
    }
    ForeignStores.Entry store = entry();
    try (Locks.Held unused = engine.ledger().locks().acquire(store.lock())) {
      ForeignAudit.Result first = runOnce(store, quiet);
      // The pipeline often removes the same rows at the same moment, which a second look shows.
      return first.overtaken() ? report(runOnce(store, quiet), removedBy(first)) : report(first, 0);
    }
  }

  private static Delivery.SinkReport report(ForeignAudit.Result result, long removedBefore) {
    return new Delivery.SinkReport(removedBefore + removedBy(result), result.obstacle());
  }

  private static long removedBy(ForeignAudit.Result result) {
    return Optional.ofNullable(result.report().fix())
        .map(fix -> fix.ghost().records() + fix.stale().records())
        .orElse(0L);
  }

  /**
   * Gives the guard its witnesses and decides what it holds, without a run. Returns whether any
   * rows were released.
   */
  boolean tend(Guard guard, Duration quiet) {
    ForeignStores.Entry store = entry();
    return engine
        .ledger()
        .locks()
        .holding(
            store.lock(),
            () -> {
              guard.read();
              return checkHeldRows(store, guard, quiet) > 0;
            });
  }

  private long checkHeldRows(ForeignStores.Entry store, Guard guard, Duration quiet) {
    return HeldRowCheck.run(target(store), engine.workspace(), new HeldChunks(guard), quiet);
  }

  private AuditTarget target(ForeignStores.Entry store) {
    return new AuditTarget(source, name, sink, store, null, true);
  }

  /**
   * Comes before the scan, so that the guard has every witness that the run proves, and the scan
   * sees the released rows. Returns why the run can prove nothing. A broken guard pages by itself,
   * and its store counts as unguarded.
   */
  private Optional<Advice> readGuard(ForeignStores.Entry store, Guard guard, Duration quiet) {
    try {
      guard.read();
      checkHeldRows(store, guard, quiet);
      return guard.awaitWriters();
    } catch (Problem failure) {
      if (Thread.currentThread().isInterrupted()) {
        throw failure;
      }
      return guard.isBroken() ? Optional.empty() : Optional.of(Advice.of(failure));
    }
  }

  private ForeignAudit.Result runOnce(ForeignStores.Entry store, Duration quiet) {
    SourceLedger ledger = source.ledger();
    Start start =
        ledger.write(
            tx -> {
              DelayedRemovals.in(tx).beginRun(store.id());
              return new Start(tx.now(), tx.state().counter(), ledgerProof(tx));
            });
    ForeignAudit.Result result = audit(store, start, quiet);
    ledger.update(tx -> record(tx, store.id(), start, result));
    return result;
  }

  private ForeignAudit.Result audit(ForeignStores.Entry store, Start start, Duration quiet) {
    try {
      Optional<Advice> unguarded =
          guard().filter(Guard::isInstalled).flatMap(guard -> readGuard(store, guard, quiet));
      ForeignAudit.Result result = ForeignAudit.run(engine, target(store), CLEANING, start.proof());
      return unguarded
          .filter(why -> result.obstacle() == null)
          .map(why -> new ForeignAudit.Result(result.report(), why, false, false))
          .orElse(result);
    } catch (RuntimeException | LinkageError | StackOverflowError failure) {
      if (Thread.currentThread().isInterrupted()) {
        throw failure;
      }
      Advice why = Advice.of(Problem.of(failure));
      return new ForeignAudit.Result(AuditReport.notBegun(why), why, false, false);
    }
  }

  private void record(WriteTransaction tx, int store, Start start, ForeignAudit.Result result) {
    Adoptions.Writer adoptions = Adoptions.in(tx);
    Adoptions.State before = adoptions.add(store);
    boolean sawEverything = tx.state().counter() == start.counter();
    Instant began = Collections.min(List.of(start.at(), tx.now()));
    Advice obstacle = result.obstacle();
    if (obstacle != null) {
      adoptions.markFailed(
          store,
          obstacle,
          result.refused() || result.report().status() == AuditReport.Status.HALTED);
    } else {
      DelayedRemovals.in(tx).dropSettled(store);
      adoptions.markComplete(store, began);
      Instant proof = start.proof();
      if (proof != null && !tx.state().steppedSince(start.counter())) {
        prove(tx, before, proof);
      }
    }
    // What this transaction adds to the counter is no reason for another run.
    adoptions.markRun(store, began, sawEverything ? tx.state().counter() : start.counter());
  }

  private void prove(WriteTransaction tx, Adoptions.State before, Instant ledgerProof) {
    Instant proven = DelayedRemovals.in(tx).limit(before.store(), ledgerProof).orElse(null);
    if (proven != null
        && proven.isAfter(before.since())
        && before
            .since()
            .plus(source.window().limit().dividedBy(SHARES_OF_WINDOW))
            .isBefore(tx.now())) {
      Adoptions.in(tx).addDelay(before, BreachCause.UNAUDITED);
    }
    Adoptions.in(tx).markProven(before.store(), ledgerProof, proven);
  }
}
