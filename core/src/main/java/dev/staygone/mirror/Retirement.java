package dev.staygone.mirror;

import dev.staygone.gate.State;
import dev.staygone.ledger.Alerts;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Transaction;
import dev.staygone.ledger.Waits;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.stream.Stream;

/**
 * The end of a source that has left the config. No deletion of its own can reach its records, so
 * they all go.
 *
 * @param problems why that has not reached every sink yet
 */
public record Retirement(String source, long deleted, List<Advice> problems) {
  public static Retirement of(Mirror.Departed mirror, Operator operator) {
    SourceLedger source = mirror.ledger();
    source.update(tx -> tx.decisions().add(tx, operator, Decisions.Action.RETIRE, "source", null));
    long deleted =
        Paged.<LedgerRecord, Hash>items(
                Hash.ZERO,
                after ->
                    source.write(
                        tx -> {
                          List<LedgerRecord> live =
                              tx.records().inState(State.LIVE, after, Paged.SIZE);
                          tx.operatorGate(operator).retire(live);
                          return live;
                        }),
                LedgerRecord::key)
            .count();
    source.update(
        tx -> {
          // No one could lift it later, and it would hold the window back for good.
          if (tx.state().pause().isPresent()) {
            tx.stopConditions().resume(operator);
          }
          close(tx, source.name());
        });
    return new Retirement(source.name(), deleted, List.of());
  }

  public Retirement with(List<Advice> more) {
    return new Retirement(source, deleted, more);
  }

  /** Nothing is left that a window could be about, or that a person could decide. */
  static void close(Transaction tx, String name) {
    endAbsence(tx);
    tx.windows().add(tx, null, false);
    tx.halts().all().forEach(tx.halts()::remove);
    Stream.of(Alerts.Kind.HALT, Alerts.Kind.PAUSE)
        .forEach(kind -> tx.alerts().resolve(new Alerts.Topic(kind, name, ""), tx.now()));
  }

  static void endAbsence(Transaction tx) {
    tx.windows()
        .leftAt()
        .ifPresent(
            since ->
                tx.waits()
                    .add(tx.draw(), new Waits.Wait(since, tx.now(), BreachCause.LEFT_CONFIG)));
    tx.windows().setLeftAt(null);
  }
}
