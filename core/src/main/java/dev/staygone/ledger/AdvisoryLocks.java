package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's session locks, all on one connection. They end with it, and so with the process.
 *
 * <p>With a lease, the server also ends a session that falls silent, so that a frozen process keeps
 * nobody waiting. If that process wakes, it can use the ledger only once its jobs have given up.
 */
final class AdvisoryLocks implements Locks, AutoCloseable {
  /** Locks belong to a database, and each of its schemas may hold a ledger. */
  private static final String NUMBER = "hashtextextended(current_schema() || '/staygone/' || ?, 0)";

  private static final int RENEWALS_IN_LEASE = 5;

  private final Supplier<Connection> connector;
  private final @Nullable Duration lease;
  private final ScheduledExecutorService renewals =
      Executors.newSingleThreadScheduledExecutor(AdvisoryLocks::daemon);

  /**
   * Each with the session that granted it. The server would grant a session the same lock twice.
   */
  private final Map<String, Connection> heldHere = new HashMap<>();

  private @Nullable Connection session;
  private long losses;

  /** When a call that succeeded began, by {@link System#nanoTime}. */
  private volatile long renewed = System.nanoTime();

  private volatile boolean anyLost;

  AdvisoryLocks(Supplier<Connection> connector, @Nullable Duration lease) {
    this.connector = connector;
    this.lease = lease;
    if (lease != null) {
      long every = lease.toMillis() / RENEWALS_IN_LEASE;
      Future<?> unused =
          renewals.scheduleWithFixedDelay(this::renew, every, every, TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public synchronized Optional<Held> tryAcquire(String name) {
    requireNoneLost();
    if (heldHere.containsKey(name) || !lock(name)) {
      return Optional.empty();
    }
    heldHere.put(name, requireNonNull(session));
    return Optional.of(() -> release(name));
  }

  @Override
  public synchronized long losses() {
    return losses;
  }

  /** Another process may have taken over whatever a lost lock guarded. */
  void requireNoneLost() {
    if (lease != null && System.nanoTime() - renewed > lease.toNanos() / 2) {
      renew();
    }
    if (anyLost) {
      throw Problem.failed(
          "This process stalled or lost its connection to the ledger, so others may have taken over its work.",
          "It starts again by itself if it is a worker. Otherwise, run the command again.");
    }
  }

  private boolean lock(String name) {
    String query = "select pg_try_advisory_lock(" + NUMBER + ")::integer";
    if (session != null) {
      try {
        return call(session, query, name);
      } catch (Problem e) {
        // The server may have restarted since the last call.
        endSession();
      }
    }
    session = connector.get();
    if (lease != null) {
      call(
          session,
          "select length(set_config('idle_session_timeout', ?, false))",
          String.valueOf(lease.toMillis()));
    }
    return call(session, query, name);
  }

  private synchronized void release(String name) {
    Connection granted = heldHere.remove(name);
    if (granted != null && granted.equals(session)) {
      callOrEnd("select pg_advisory_unlock(" + NUMBER + ")::integer", name);
    }
    anyLost = anyLost && heldHere.values().stream().anyMatch(one -> !one.equals(session));
  }

  private synchronized void renew() {
    if (session != null) {
      callOrEnd("select 1");
    }
  }

  private void callOrEnd(String query, Object... values) {
    try {
      call(requireNonNull(session), query, values);
    } catch (Problem e) {
      endSession();
    }
  }

  private boolean call(Connection connection, String query, Object... values) {
    long began = System.nanoTime();
    try (Sql sql = new Sql(connection, Dialect.POSTGRESQL)) {
      boolean answer = sql.number(query, values) == 1;
      renewed = began;
      return answer;
    }
  }

  private void endSession() {
    Connection ending = session;
    session = null;
    if (lease != null && heldHere.containsValue(ending)) {
      anyLost = true;
      losses++;
    }
    try {
      if (ending != null) {
        ending.close();
      }
    } catch (SQLException alreadyBroken) {
      // The server ends the session when its socket goes.
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "lease");
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public synchronized void close() {
    renewals.shutdownNow();
    endSession();
  }
}
