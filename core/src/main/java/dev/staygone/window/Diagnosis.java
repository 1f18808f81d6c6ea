package dev.staygone.window;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.reconcile.Halting;
import dev.staygone.spi.Advice;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Says what holds a source's proof back, and what to do about it. It names no record, so it can go
 * into a page.
 */
final class Diagnosis {
  private Diagnosis() {}

  /** Returns nothing for a source that needs no one. */
  static Optional<Advice> of(Mirror mirror, Tables tables, Proof proof, Delivery delivery) {
    String name = mirror.name();
    Optional<Advice> halt =
        tables.halts().all().stream()
            .findFirst()
            .map(
                first -> new Advice(first.findings().summary(name), Halting.nextStep(name, first)));
    if (halt.isPresent()) {
      return halt;
    }
    return proof.state() == Proof.State.MET
        ? tables.state().pause().map(pause -> new Advice(pause.summary(name), pause.nextStep(name)))
        : Optional.of(whyLate(mirror, tables, proof, delivery));
  }

  private static Advice whyLate(Mirror mirror, Tables tables, Proof proof, Delivery delivery) {
    String name = mirror.name();
    Optional<Instant> held = tables.holds().oldestDeletion();
    if (held.filter(proof.since()::equals).isPresent()) {
      return new Advice(
          "A held deletion waits for a person.",
          "Decide it: staygone review list --source " + name);
    }
    Set<String> sinks = delivery.waiting(tables).keySet();
    if (!sinks.isEmpty()) {
      return new Advice(
          "Deletions have not reached sink '" + String.join("', '", sinks) + "'.",
          "Bring the sink back, then run: staygone sync " + name);
    }
    if (tables.questions().count(Questions.Why.UNKNOWN) > 0) {
      return new Advice(
          "The source gives no usable answer about some records.",
          "Check the source, then see: staygone review list --source " + name);
    }
    List<Bucket> buckets = tables.buckets().all();
    long open = buckets.stream().filter(bucket -> bucket.open() != null).count();
    String reconcile = "staygone reconcile " + name;
    if (open > 0) {
      return new Advice(
          buckets.size() == 1
              ? "Its latest pass has not completed."
              : "The latest pass has not completed for %d of %d buckets."
                  .formatted(open, buckets.size()),
          "See what stops it: " + reconcile);
    }
    if (buckets.stream()
        .map(Bucket::complete)
        .anyMatch(
            pass ->
                pass != null
                    && pass.asOf().isBefore(pass.started())
                    && pass.asOf().equals(proof.since()))) {
      return new Advice(
          "Its export is old, and proves nothing past its own time.",
          "Produce a fresh export, then run: staygone sync " + name);
    }
    return new Advice(
        buckets.isEmpty() ? "It has had no pass yet." : "No pass has proven it recently enough.",
        "Keep 'staygone serve' running, or run: " + reconcile);
  }
}
