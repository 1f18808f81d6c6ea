package dev.staygone.storage.sql;

import java.sql.Connection;
import java.util.UUID;

/**
 * Tests whether a session keeps its own locks. Behind a pooler in transaction mode it does not, and
 * two processes would both be granted every lock.
 */
final class PoolerCheck {
  private static final String LOCK = "select pg_try_advisory_lock(hashtextextended(?, 0))::integer";
  private static final String UNLOCK = "select pg_advisory_unlock(hashtextextended(?, 0))::integer";

  private PoolerCheck() {}

  static boolean keepsLocksApart(Connection one, Connection other) {
    String name = "staygone/trial/" + UUID.randomUUID();
    try (SqlWriter first = new SqlWriter(one, Dialect.POSTGRESQL);
        SqlWriter second = new SqlWriter(other, Dialect.POSTGRESQL)) {
      first.number(LOCK, name);
      boolean shared = second.number(LOCK, name) == 1;
      if (shared) {
        second.number(UNLOCK, name);
      }
      // A round-robin pooler would otherwise come back to the first connection after two calls.
      second.number("select 1");
      return first.number(UNLOCK, name) == 1 && !shared;
    }
  }
}
