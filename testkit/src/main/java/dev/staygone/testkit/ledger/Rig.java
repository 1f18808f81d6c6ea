package dev.staygone.testkit.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Policy;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Progress;
import dev.staygone.sync.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;

/** One open ledger that many tests share, each with a source of its own. Its clock stands still. */
final class Rig implements AutoCloseable {
  static final Operator ON_CALL = new Operator("on-call", "checked");

  final TestLedger place;
  final Ledger ledger;
  final Workspace workspace;
  final int sink;
  private final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
  private int sources;

  Rig(TestLedger place, Path folder) {
    InstantSource time = () -> requireNonNull(now.get());
    this.place = place;
    // Seeded, because the hash key decides the order in which a batch's records are judged.
    this.ledger =
        Ledger.open(
            place.database(), place.keyFile(), time.withZone(ZoneOffset.UTC), new Random(1));
    this.workspace = new Workspace(folder, 1, Progress.NONE);
    this.sink = ledger.write(shared -> shared.catalog().addSink("index")).id();
  }

  SourceLedger newSource(boolean pulled, Policy policy) {
    return ledger.source("source-" + ++sources, pulled, policy);
  }

  void pass(Duration time) {
    now.updateAndGet(then -> then.plus(time));
  }

  @Override
  public void close() {
    ledger.close();
    place.close();
  }
}
