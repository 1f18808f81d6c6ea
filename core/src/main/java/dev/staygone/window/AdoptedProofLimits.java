package dev.staygone.window;

import dev.staygone.audit.tables.Adoptions;
import dev.staygone.audit.tables.DelayedRemovals;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Holds a source's proof back to what the runs over its adopted stores have proven. */
final class AdoptedProofLimits {
  private AdoptedProofLimits() {}

  static List<ProofLimit> of(RegisteredSource source, ReadTransaction tx) {
    Instant now = source.ledger().ledger().now();
    List<ProofLimit> limits = new ArrayList<>();
    for (Adoptions.State state : Adoptions.in(tx).all()) {

      Advice late =
          new Advice(
              "No run has left sink '" + state.sink() + "' clean recently enough.",
              "Keep 'staygone serve' running, or run: staygone sync " + source.name());
      limits.add(
          new ProofLimit(
              Collections.min(List.of(state.since(), now)),
              state.left() ? BreachCause.STORE_LEFT : BreachCause.UNAUDITED,
              obstacle(tx, state).orElse(late),
              state.halted()
                  ? ProofLimit.Doubt.NEEDS_PERSON
                  : state.proven() == null ? ProofLimit.Doubt.UNPROVEN : ProofLimit.Doubt.NONE));
    }
    return limits;
  }

  /** What keeps the store's proof from following the ledger's, if anything does. */
  static Optional<Advice> obstacle(ReadTransaction tx, Adoptions.State state) {
    String sink = state.sink();
    if (state.left()) {
      return Optional.of(
          new Advice(
              "Sink '"
                  + sink
                  + "' is no longer adopted, so nothing removes deleted records from its store.",
              "Set managed: deletions on it again. Or remove it from the config, and run: staygone sinks retire "
                  + sink));
    }
    Advice failure = state.failure();
    if (failure != null) {
      return Optional.of(
          new Advice(
              "Sink '" + sink + "' is not known to be clean. " + failure.cause(),
              failure.nextStep()));
    }
    long waiting = DelayedRemovals.in(tx).count(state.store());
    if (waiting == 0) {
      return Optional.empty();
    }
    return Optional.of(
        new Advice(
            "Sink '%s' has %d records that differ from the source, and whose rows may not be removed yet."
                .formatted(sink, waiting),
            tx.isPulled()
                ? "They go with the first sync after stale_grace or, for an export, after the next export."
                : "Have its pipeline index them again. They go by themselves only after stale_grace and the source's max_staleness, which must be set."));
  }
}
