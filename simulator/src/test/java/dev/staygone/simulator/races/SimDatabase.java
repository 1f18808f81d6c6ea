package dev.staygone.simulator.races;

import dev.staygone.features.Ledgers;
import dev.staygone.ledger.Ledger;
import dev.staygone.simulator.MemoryDatabase;
import dev.staygone.spi.Problem;
import dev.staygone.storage.lock.Locks;
import dev.staygone.storage.sql.Database;
import dev.staygone.storage.sql.Dialect;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import javax.sql.DataSource;

/**
 * A ledger in which each transaction is one step. One connection is enough, since no job is
 * preempted within a transaction.
 */
final class SimDatabase implements Database {

  private final Scheduler scheduler;
  private final Locks locks;
  private final double failures;
  private final MemoryDatabase memory = new MemoryDatabase();
  private Runnable afterCommit = () -> {};

  SimDatabase(Scheduler scheduler) {
    this.scheduler = scheduler;
    this.locks = new SimLocks(scheduler);
    this.failures = scheduler.dice.rate(0.004);
  }

  Ledger open(Path dataDir) {
    return Ledgers.open(this, MemoryDatabase.writeKey(dataDir), scheduler.clock, new Random(0));
  }

  /** It runs on the job's thread, before any other job can. */
  void afterCommit(Runnable observer) {
    afterCommit = observer;
  }

  @Override
  public <T> T read(Function<Connection, T> work) {
    step("reads the ledger");
    return memory.read(work);
  }

  @Override
  public <T> T write(Function<Connection, T> work) {
    step("writes the ledger");
    T result = memory.write(work);
    if (scheduler.inJob()) {
      afterCommit.run();
    }
    return result;
  }

  private void step(String what) {
    scheduler.step(what);
    if (scheduler.inJob() && scheduler.fault(failures)) {
      scheduler.log("cannot reach the ledger");
      throw Problem.failed("The ledger is down.", "Run again.");
    }
  }

  Map<String, String> dump() {
    return memory.dump();
  }

  @Override
  public Dialect dialect() {
    return Dialect.SQLITE;
  }

  @Override
  public DataSource dataSource() {
    return memory.dataSource();
  }

  @Override
  public Locks locks() {
    return locks;
  }

  @Override
  public void close() {
    memory.close();
  }
}
