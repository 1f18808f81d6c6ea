package dev.staygone.window;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Something other than a pass that keeps a source's proof from advancing.
 *
 * @param asOf the source is proven no later than this
 * @param advice names no record, so it is safe in an alert
 * @param doubt whether it also keeps the window from being met, whatever its age
 */
record ProofLimit(Instant asOf, BreachCause cause, Advice advice, Doubt doubt) {
  /** Whether a limit puts the window at risk regardless of its age. */
  enum Doubt {
    NONE,
    /** An automatic check has yet to clear it. */
    UNPROVEN,
    NEEDS_PERSON
  }

  ProofLimit(Instant asOf, BreachCause cause, Advice advice) {
    this(asOf, cause, advice, Doubt.NONE);
  }

  /** A source's current limits, apart from the {@link AdoptedProofLimits}. */
  static List<ProofLimit> of(RegisteredSource registered, ReadTransaction tx, Delivery delivery) {
    String name = registered.name();
    List<ProofLimit> limits = new ArrayList<>();
    if (registered instanceof RegisteredSource.Departed) {
      tx.configHistory()
          .leftAt()
          .ifPresent(
              since -> limits.add(new ProofLimit(since, BreachCause.LEFT_CONFIG, departure(name))));
    } else {
      var decide =
          new Advice(
              "A held deletion waits for a person.",
              "Decide it: staygone review list --source " + name);
      tx.holds()
          .oldestDeletion()
          .ifPresent(since -> limits.add(new ProofLimit(since, BreachCause.HELD_DELETION, decide)));
    }
    limits.addAll(StoreProofLimits.of(registered, tx, delivery));
    return limits;
  }

  static Advice departure(String source) {
    return new Advice(
        "It has left the config, so nothing finds its deletions, and its records are still in the sinks.",
        "Put it back or, to delete all its records, run: staygone sources retire " + source);
  }
}
