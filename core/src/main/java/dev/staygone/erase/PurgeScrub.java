package dev.staygone.erase;

import dev.staygone.deliver.Deliverer;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.engine.Engine;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.ScrubLog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Problem;
import dev.staygone.spi.internal.Cooldown;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Rewrites local files to remove the bytes of purged records. A rewrite blocks writers, so all
 * purges of one period share it.
 */
public final class PurgeScrub {
  /** With the default retention of 30 days, this gives one rewrite a day. */
  private static final int PERIODS_IN_RETENTION = 30;

  private static final int REST_FACTOR = 10;

  private final Engine engine;
  private final Ledger ledger;

  public PurgeScrub(Engine engine) {
    this.engine = engine;
    this.ledger = engine.ledger();
  }

  /** Reports each file that could not be rewritten. Those are tried again in the next period. */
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
    return engine.sources().withDeparted().stream()
        .map(RegisteredSource::ledger)
        .anyMatch(
            source ->
                source
                    .read(tx -> tx.scrubLog().owed())
                    .filter(
                        owed ->
                            Cooldown.hasPassed(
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
    Map<SourceLedger, ScrubLog.Owed> pending = new LinkedHashMap<>();
    for (SourceLedger source : ledger.sources()) {
      source.read(tx -> tx.scrubLog().owed()).ifPresent(owed -> pending.put(source, owed));
    }
    Instant began = ledger.now();
    boolean all = true;
    for (RegisteredSink to : engine.delivery().sinks()) {
      all &= !to.sink().isLocal() || attempt("sink '" + to.name() + "'", () -> scrub(to), problems);
    }
    all &=
        !ledger.files().isLocal()
            || attempt("the ledger", () -> ledger.files().rewrite().clean(), problems);
    boolean done = all;
    Instant ended = ledger.now();
    pending.forEach(
        (source, owed) ->
            source.update(
                tx -> {
                  tx.scrubLog().noteTry(ended, Duration.between(began, ended));
                  if (done) {
                    tx.scrubLog().settle(owed);
                  }
                }));
  }

  private boolean scrub(RegisteredSink to) {
    Deliverer deliverer = engine.delivery().deliverer(to);
    deliverer.checkStore();
    deliverer.deliverUrgent();
    return ledger
        .locks()
        .holding(to.lock(), () -> to.sink().erasableCopy().map(ErasableCopy::scrub).orElse(true));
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
