package dev.staygone.window;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Delivery;
import dev.staygone.ledger.PassLog;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.sync.FeedTrust;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The window clock's reading for one source. It measures state, not activity.
 *
 * @param provenAsOf whatever was deleted before this time is gone from every sink; null before the
 *     first proof
 * @param since what the age counts from: the proof, or else when the source was added
 * @param run how long a pass is expected to take, or a read where the window rests on a feed
 * @param late whether the next pass can no longer finish with the response time to spare
 */
public record Proof(
    @Nullable Instant provenAsOf,
    Instant since,
    Duration age,
    Duration run,
    boolean late,
    State state) {
  /** How a source stands against its window. */
  public enum State {
    MET,
    AT_RISK,
    BREACHED
  }

  public static Proof read(Mirror mirror, Tables tables, Delivery delivery) {
    Instant now = mirror.ledger().ledger().now();
    Instant delivered = delivery.deliveredUpTo(tables);
    Instant proven;
    Duration run = Duration.ZERO;
    Instant finish = now;
    if (mirror instanceof Mirror.Pulled pulled) {
      proven = provenBy(tables, false, delivered);
      Optional<PassLog.Entry> read =
          FeedTrust.isAllowed(pulled.pull())
              ? tables.passLog().feedProof(delivered)
              : Optional.empty();
      if (proven != null && read.isPresent()) {
        proven = Collections.max(List.of(proven, requireNonNull(read.get().proves())));
      }
      if (proven != null && pulled.pull().probeEvery() != null) {
        Instant probed = provenBy(tables, true, delivered);
        proven = probed == null ? null : Collections.min(List.of(proven, probed));
      }
      boolean restsOnFeed = read.isPresent() && FeedTrust.holds(pulled.pull(), tables, now);
      run = restsOnFeed ? read.get().took() : expectedRun(tables);
      finish = restsOnFeed ? now.plus(run) : nextFinish(tables, now, run);
    } else {
      proven =
          Collections.min(List.of(now, delivered, tables.holds().oldestDeletion().orElse(now)));
    }
    Instant since = proven != null ? proven : mirror.ledger().addedAt();
    Instant end = since.plus(mirror.window().limit());
    boolean late = finish.plus(mirror.window().responseTime()).isAfter(end);
    State state = late || proven == null ? State.AT_RISK : State.MET;
    return new Proof(
        proven,
        since,
        Duration.between(since, now),
        run,
        late,
        now.isAfter(end) ? State.BREACHED : state);
  }

  private static @Nullable Instant provenBy(Tables tables, boolean rotation, Instant delivered) {
    return tables.passLog().proof(rotation, delivered).map(PassLog.Entry::proves).orElse(null);
  }

  /** The first pass also loads every record, so only its listing says what the next will take. */
  static Duration expectedRun(Tables tables) {
    return tables
        .passLog()
        .lastComplete()
        .map(
            last ->
                tables.passLog().firstComplete().filter(last::equals).isPresent()
                    ? last.figures().effort().time()
                    : last.took())
        .orElse(Duration.ZERO);
  }

  /** A pass that is under way and on time has only its rest to go. */
  private static Instant nextFinish(Tables tables, Instant now, Duration run) {
    Instant lastEnded =
        tables.passLog().latest(1).stream()
            .filter(PassLog.Entry::isPass)
            .map(PassLog.Entry::started)
            .findFirst()
            .orElse(Instant.EPOCH);
    return tables.buckets().all().stream()
        .flatMap(bucket -> Stream.ofNullable(bucket.open()))
        .filter(pass -> pass.started().isAfter(lastEnded))
        .map(pass -> pass.started().plus(run))
        .filter(now::isBefore)
        .findFirst()
        .orElse(now.plus(run));
  }
}
