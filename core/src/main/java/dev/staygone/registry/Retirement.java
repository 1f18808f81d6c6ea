package dev.staygone.registry;

import dev.staygone.alert.Alerts;
import dev.staygone.deletion.tables.Halts;
import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.ProofDelays;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import java.util.List;
import java.util.stream.Stream;

/**
 * The result of retiring a source that has left the config. All its records are deleted, since
 * nothing could report their deletion any more.
 *
 * @param problems why the deletions have not reached every sink yet
 */
public record Retirement(String source, long deleted, List<Advice> problems) {
  public static Retirement of(RegisteredSource.Departed departed, Operator operator) {
    SourceLedger source = departed.ledger();
    source.update(tx -> tx.decisions().add(operator, Decisions.Action.RETIRE, "source", null));
    long deleted =
        Pagination.<LedgerRecord, Hash>items(
                Hash.ZERO,
                after ->
                    source.write(
                        tx -> {
                          List<LedgerRecord> live =
                              tx.records().inState(LifecycleState.LIVE, after, Pagination.SIZE);
                          tx.operatorGate(operator).retire(live);
                          return live;
                        }),
                LedgerRecord::key)
            .count();
    source.update(
        tx -> {
          // No one could lift the pause later, and the window would never be met again.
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

  /** Ends the source's window, and closes its halts and alerts. */
  static void close(WriteTransaction tx, String name) {
    endAbsence(tx);
    tx.configHistory().add(null, false);
    Halts.in(tx).all().forEach(Halts.in(tx)::remove);
    Stream.of(Alerts.Kind.HALT, Alerts.Kind.PAUSE)
        .forEach(kind -> Alerts.in(tx).resolve(new Alerts.Topic(kind, name, ""), tx.now()));
  }

  static void endAbsence(WriteTransaction tx) {
    tx.configHistory()
        .leftAt()
        .ifPresent(
            since ->
                tx.proofDelays()
                    .add(
                        tx.nextSequence(),
                        new ProofDelays.Delay(since, tx.now(), BreachCause.LEFT_CONFIG)));
    tx.configHistory().setLeftAt(null);
  }
}
