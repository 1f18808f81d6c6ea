package dev.staygone.erase;

import dev.staygone.deliver.Deliverer;
import dev.staygone.deliver.Destination;
import dev.staygone.engine.Engine;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Scrubs;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Copy;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Rewrites our local files once records have been purged. A rewrite holds up writers, so the purges
 * of a whole period share one.
 */
public final class Scrub {
  /** A day, for the usual 30. */
  private static final int PERIODS_IN_RETENTION = 30;

  private static final int REST_FACTOR = 10;

  private final Engine engine;
  private final Ledger ledger;

  public Scrub(Engine engine) {
    this.engine = engine;
    this.ledger = engine.ledger();
  }

  /** The listener hears of each file that must wait for the next period. */
  public void runIfDue(Consumer<Advice> problems) {
    if (isDue()) {
      ledger
          .locks()
          .tryAcquire(Erasures.LOCK)
          .ifPresent(
              lock -> {
                try (lock) {
                  if (isDue()) {
                    run(problems);
                  }
                }
              });
    }
  }

  private boolean isDue() {
    return engine.mirrors().withDeparted().stream()
        .map(Mirror::ledger)
        .anyMatch(
            source ->
                source
                    .read(tables -> tables.scrubs().owed())
                    .filter(
                        owed ->
                            Timer.hasPassed(
                                owed.triedAt(),
                                Collections.max(
                                    List.of(
                                        source
                                            .policy()
                                            .purgeAfter()
                                            .dividedBy(PERIODS_IN_RETENTION),
                                        owed.took().multipliedBy(REST_FACTOR))),
                                ledger.now()))
                    .isPresent());
  }

  private void run(Consumer<Advice> problems) {
    Map<SourceLedger, Scrubs.Owed> debts = new LinkedHashMap<>();
    for (SourceLedger source : ledger.sources()) {
      source.read(tables -> tables.scrubs().owed()).ifPresent(owed -> debts.put(source, owed));
    }
    Instant began = ledger.now();
    boolean all = true;
    for (Destination to : engine.delivery().destinations()) {
      all &= !to.sink().isLocal() || attempt("sink '" + to.name() + "'", () -> scrub(to), problems);
    }
    all &=
        !ledger.storage().isLocal()
            || attempt("the ledger", () -> ledger.storage().rewrite().clean(), problems);
    boolean done = all;
    Instant ended = ledger.now();
    debts.forEach(
        (source, owed) ->
            source.update(
                tx -> {
                  tx.scrubs().noteTry(ended, Duration.between(began, ended));
                  if (done) {
                    tx.scrubs().settle(owed);
                  }
                }));
  }

  private boolean scrub(Destination to) {
    Deliverer deliverer = engine.delivery().deliverer(to);
    deliverer.checkStore();
    deliverer.deliverUrgent();
    return ledger.locks().holding(to.lock(), () -> to.sink().copy().map(Copy::scrub).orElse(true));
  }

  private static boolean attempt(String what, BooleanSupplier work, Consumer<Advice> problems) {
    String cause = "The text of purged records may still be in the files of " + what + ". ";
    try {
      if (work.getAsBoolean()) {
        return true;
      }
      problems.accept(
          new Advice(
              cause + "A long read keeps its write-ahead log from being emptied.",
              "Let it end. A later run tries again."));
    } catch (Problem outage) {
      if (Thread.currentThread().isInterrupted()) {
        throw outage;
      }
      problems.accept(new Advice(cause + outage.reason(), outage.nextStep()));
    }
    return false;
  }
}
