package dev.staygone.window;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Delivery;
import dev.staygone.deliver.Destination;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.SettingsChange;
import dev.staygone.ledger.SourceLock;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.reconcile.Halting;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Units;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says what holds a source's proof back, and what to do about it. It names no record, so it can go
 * into a page.
 */
final class Diagnosis {
  private Diagnosis() {}

  /** Returns nothing for a source that needs no one. */
  static Optional<Advice> of(Mirror mirror, Tables tables, Proof proof, Delivery delivery) {
    String name = mirror.name();
    boolean met = proof.state() == Proof.State.MET;
    if (mirror instanceof Mirror.Departed) {
      return tables
          .windows()
          .leftAt()
          .map(since -> Bound.departure(name))
          .or(() -> Optional.ofNullable(proof.limit()))
          .or(() -> Optional.of(Bound.departure(name)).filter(advice -> !met));
    }
    Optional<Advice> halt =
        tables.halts().all().stream()
            .findFirst()
            .map(
                first -> new Advice(first.findings().summary(name), Halting.nextStep(name, first)));
    // A pushed source's pause does not hold its proof back.
    Optional<Advice> pause =
        tables
            .state()
            .pause()
            .filter(it -> met || tables.isPulled())
            .map(it -> new Advice(it.summary(name), it.nextStep(name)));
    return halt.or(() -> pause)
        .or(
            () ->
                met
                    ? Optional.empty()
                    : Optional.of(
                        mirror
                            .ledger()
                            .ledger()
                            .locks()
                            .namingHolders(
                                whyLate(mirror, tables, proof, delivery),
                                locksOf(mirror, delivery))));
  }

  private static List<String> locksOf(Mirror mirror, Delivery delivery) {
    return Stream.concat(
            SourceLock.allOf(mirror.ledger()).stream(),
            delivery.destinations().stream().map(Destination::lock))
        .toList();
  }

  private static Advice whyLate(Mirror mirror, Tables tables, Proof proof, Delivery delivery) {
    String name = mirror.name();
    if (!tables.hasCurrentSettings()) {
      return Advice.of(SettingsChange.mismatch(name));
    }
    // No pass proves anything while its deletions wait.
    Optional<Advice> undelivered =
        Bound.of(mirror, tables, delivery).stream()
            .filter(bound -> tables.isPulled() && bound.cause() == BreachCause.UNDELIVERED)
            .findFirst()
            .map(Bound::advice);
    if (undelivered.isPresent()) {
      return undelivered.get();
    }
    if (tables.questions().count(Questions.Why.UNKNOWN) > 0) {
      return new Advice(
          "The source gives no usable answer about some records.",
          "Check the source, then see: staygone review list --source " + name);
    }
    return proof.limit() != null ? proof.limit() : ofPasses(name, tables, proof);
  }

  private static Advice ofPasses(String name, Tables tables, Proof proof) {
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
    String cause =
        buckets.isEmpty() ? "It has had no pass yet." : "No pass has proven it recently enough.";
    return new Advice(
        tables.state().steppedSince(proof.since())
            ? "The clock has stepped back, and no pass has completed since."
            : cause,
        "Keep 'staygone serve' running, or run: " + reconcile);
  }

  /** Gives the arithmetic where the rate limit cannot take a probe of every record in time. */
  static Advice ofRotation(Mirror.Pulled mirror, Tables tables) {
    String unproven =
        "Its records have not all been probed recently enough, so their readers and trash state are unproven.";
    Duration every = requireNonNull(mirror.pull().probeEvery());
    Double rate = mirror.pull().rate();
    long live = tables.state().live();
    Duration takes =
        rate == null ? Duration.ZERO : Duration.ofMillis(Math.round(live / rate * 1000));
    if (rate == null || takes.compareTo(every) <= 0) {
      return new Advice(
          unproven, "Keep 'staygone serve' running, or run: staygone sync " + mirror.name());
    }
    return new Advice(
        "%s %d records / rate_limit %s/s = %s a rotation, and probe_every is %s. Passes and deletions go on."
            .formatted(
                unproven,
                live,
                BigDecimal.valueOf(rate)
                    .round(new MathContext(4))
                    .stripTrailingZeros()
                    .toPlainString(),
                Units.format(takes),
                Units.format(every)),
        "Raise rate_limit or widen deletion_window. If a record's version moves with its readers and trash state, declare that in the config.");
  }
}
