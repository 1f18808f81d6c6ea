package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's session locks, all on one connection. They end with it, and so with the process. */
final class AdvisoryLocks implements Locks, AutoCloseable {
  /** Locks belong to a database, and each of its schemas may hold a ledger. */
  private static final String NUMBER = "hashtextextended(current_schema() || '/staygone/' || ?, 0)";

  private final Supplier<Connection> connector;

  /** The server would grant a session the same lock twice. */
  private final Set<String> heldHere = new HashSet<>();

  private @Nullable Connection session;

  AdvisoryLocks(Supplier<Connection> connector) {
    this.connector = connector;
  }

  @Override
  public synchronized Optional<Held> tryAcquire(String name) {
    if (heldHere.contains(name) || !lock(name)) {
      return Optional.empty();
    }
    heldHere.add(name);
    Connection granted = requireNonNull(session);
    return Optional.of(() -> release(name, granted));
  }

  private boolean lock(String name) {
    if (session != null) {
      try {
        return call(session, "pg_try_advisory_lock", name);
      } catch (Problem e) {
        // The server may have restarted since the last call.
        close();
      }
    }
    session = connector.get();
    return call(session, "pg_try_advisory_lock", name);
  }

  private synchronized void release(String name, Connection granted) {
    heldHere.remove(name);
    if (granted.equals(session)) {
      try {
        call(granted, "pg_advisory_unlock", name);
      } catch (Problem e) {
        close();
      }
    }
  }

  private static boolean call(Connection connection, String function, String name) {
    try (Sql sql = new Sql(connection, Dialect.POSTGRESQL)) {
      return sql.number("select " + function + "(" + NUMBER + ")::integer", name) == 1;
    }
  }

  @Override
  public synchronized void close() {
    Connection ending = session;
    session = null;
    try {
      if (ending != null) {
        ending.close();
      }
    } catch (SQLException e) {
      throw Sql.failure(e);
    }
  }
}
