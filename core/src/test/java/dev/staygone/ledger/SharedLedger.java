package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.features.Ledgers;
import dev.staygone.fixtures.TestLedger;
import dev.staygone.storage.sql.Database;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;

/** One open ledger that many tests share, each with a source of its own. Its clock stands still. */
final class SharedLedger implements AutoCloseable {
  static final Operator ON_CALL = new Operator("on-call", "checked");

  final TestLedger place;
  final Ledger ledger;
  final Workspace workspace;
  final int sink;
  private final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
  private int sources;

  SharedLedger(TestLedger place, Path folder) {
    InstantSource time = () -> requireNonNull(now.get());
    this.place = place;
    // Seeded, because the hash key decides the order in which a batch's records are judged.
    this.ledger =
        Ledgers.open(
            Database.at(place.url()),
            place.keyFile(),
            time.withZone(ZoneOffset.UTC),
            new Random(1));
    this.workspace = new Workspace(folder, 1, Progress.NONE);
    this.sink = ledger.write(shared -> shared.catalog().addSink("index")).id();
  }

  SourceLedger newSource(boolean pulled, SourcePolicy policy) {
    return ledger.source("source-" + ++sources, pulled, policy);
  }

  void pass(Duration time) {
    now.updateAndGet(then -> then.plus(time));
  }

  /** Opens another instance of a ledger, as a second process would. */
  static Ledger open(TestLedger place, Clock clock) {
    return Ledgers.open(Database.at(place.url()), place.keyFile(), clock, new SecureRandom());
  }

  @Override
  public void close() {
    ledger.close();
    place.close();
  }
}
