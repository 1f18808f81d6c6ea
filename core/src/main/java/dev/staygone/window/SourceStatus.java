package dev.staygone.window;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.reconcile.Cycle;
import dev.staygone.reconcile.Rotation;
import dev.staygone.spi.Advice;
import dev.staygone.sync.FeedTrust;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One source against its window.
 *
 * @param age of the proof, or of the source where it has none
 * @param schedule null for a pushed source
 * @param feed null for a source that has none
 * @param unknown records about which the source gives no usable answer
 * @param advice what needs a person, if anything does
 */
public record SourceStatus(
    String type,
    long live,
    @Nullable Instant provenAsOf,
    Proof.State window,
    Duration age,
    Duration deletionWindow,
    boolean halted,
    boolean paused,
    long holds,
    long unknown,
    long deadLetters,
    @Nullable Schedule schedule,
    @Nullable FeedStatus feed,
    List<DeletionPath> deletionPaths,
    @Nullable Advice advice) {

  /**
   * Where reconciliation stands.
   *
   * @param run how long a pass is expected to take
   * @param rotationAge how long ago the record that was probed least recently had its turn
   */
  public record Schedule(
      Duration cadence,
      Duration run,
      Instant nextPass,
      int buckets,
      @Nullable Stalest stalestBucket,
      @Nullable Duration rotationAge) {}

  /** The bucket whose last complete pass is the oldest, or that has had none. */
  public record Stalest(String name, @Nullable Instant provenAsOf) {}

  public boolean needsPerson() {
    return halted || paused || window != Proof.State.MET;
  }

  static SourceStatus read(Mirror mirror, Delivery delivery) {
    FeedStatus feed = FeedStatus.read(mirror);
    return mirror.ledger().read(tables -> read(mirror, tables, delivery, feed));
  }

  private static SourceStatus read(
      Mirror mirror, Tables tables, Delivery delivery, @Nullable FeedStatus feed) {
    Proof proof = Proof.read(mirror, tables, delivery);
    return new SourceStatus(
        mirror.type(),
        tables.state().live(),
        proof.provenAsOf(),
        proof.state(),
        proof.age(),
        mirror.window().limit(),
        !tables.halts().all().isEmpty(),
        tables.state().pause().isPresent(),
        tables.holds().count(),
        tables.questions().count(Questions.Why.UNKNOWN),
        delivery.deadLetters(tables),
        mirror instanceof Mirror.Pulled pulled ? schedule(pulled, tables) : null,
        feed,
        DeletionPath.of(mirror, feed),
        Diagnosis.of(mirror, tables, proof, delivery).orElse(null));
  }

  private static Schedule schedule(Mirror.Pulled mirror, Tables tables) {
    Instant now = mirror.ledger().ledger().now();
    List<Bucket> buckets = tables.buckets().all();
    Stalest stalest =
        buckets.stream()
            .map(
                bucket ->
                    new Stalest(
                        bucket.name(), bucket.complete() == null ? null : bucket.complete().asOf()))
            .min(
                Comparator.comparing(
                    bucket -> requireNonNullElse(bucket.provenAsOf(), Instant.MIN)))
            .orElse(null);
    Duration cadence = FeedTrust.cadence(mirror.pull(), tables, now);
    Instant due = new Cycle(buckets, cadence).nextDue(Cycle.Retry.AT_ONCE);
    Duration rotationAge =
        mirror.pull().probeEvery() == null
            ? null
            : Rotation.oldest(tables).map(oldest -> Duration.between(oldest, now)).orElse(null);
    return new Schedule(
        cadence,
        Proof.expectedRun(tables),
        Collections.max(List.of(due, now)),
        buckets.size(),
        stalest,
        rotationAge);
  }
}
