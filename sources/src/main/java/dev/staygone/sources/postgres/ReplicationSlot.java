package dev.staygone.sources.postgres;

import dev.staygone.spi.Problem;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** Our replication slot, for which the server keeps all WAL that we have not acknowledged. */
record ReplicationSlot(SourceConnection session, String name) {
  /** Longer than another of our processes holds an idle stream. */
  private static final Duration HANDOVER = Duration.ofSeconds(15);

  /**
   * How it stands.
   *
   * @param ofThisDatabase false for a physical slot, too
   * @param readable whether it is for pgoutput and still has its WAL
   * @param confirmed the server sends nothing from before this place, whatever it is asked for
   * @param flushed the end of the server's WAL
   */
  record State(
      boolean ofThisDatabase,
      boolean readable,
      boolean active,
      long confirmed,
      long flushed,
      long retainedBytes) {
    boolean canResumeAt(long lsn) {
      return ofThisDatabase && readable && confirmed <= lsn && lsn <= flushed;
    }
  }

  static ReplicationSlot of(SourceConnection connection, ReplicationNames names)
      throws SQLException {
    return new ReplicationSlot(connection, names.slotIn(connection.database()));
  }

  Optional<State> state() throws SQLException {
    return session.first(
        """
        select database = current_database(),
               plugin = 'pgoutput' and wal_status <> 'lost' and confirmed_flush_lsn is not null, active,
               confirmed_flush_lsn - '0/0', pg_current_wal_flush_lsn() - '0/0',
               pg_current_wal_flush_lsn() - restart_lsn
        from pg_replication_slots where slot_name = ? and not pg_is_in_recovery()""",
        row ->
            new State(
                row.getBoolean(1),
                row.getBoolean(2),
                row.getBoolean(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6)),
        name);
  }

  /** Why this server or user can have no slot. */
  Optional<FeedObstacle> obstacle() throws SQLException {
    if (!session.text("show wal_level").equals("logical")) {
      return Optional.of(
          new FeedObstacle(
              "wal_level",
              "The server's wal_level is not logical.",
              "Set wal_level = logical, and restart the server."));
    }
    if (session.text("select pg_is_in_recovery()").equals("t")) {
      return Optional.of(
          new FeedObstacle(
              "primary", "The server is a standby.", "For a feed, point 'url' at the primary."));
    }
    if (!isAllowed()) {
      return Optional.of(
          new FeedObstacle(
              "replication rights",
              "The user may not replicate.",
              "Run: ALTER ROLE "
                  + session.text("select quote_ident(current_user)")
                  + " REPLICATION"));
    }
    // The server would take us for a standby, and hold each commit until we acknowledged it.
    if (session.text("show synchronous_standby_names").contains("*")) {
      return Optional.of(
          new FeedObstacle(
              "synchronous standbys",
              "The * in synchronous_standby_names would make commits wait for the feed.",
              "Name the standbys in it."));
    }
    return Optional.empty();
  }

  boolean isAllowed() throws SQLException {
    return session
        .text(
            """
            select bool_or(rolname = current_user and (rolsuper or rolreplication)
                           or rolname = 'rds_replication' and pg_has_role(oid, 'member'))
            from pg_roles""")
        .equals("t");
  }

  /** Returns the place from which it streams. It waits for the transactions that are open. */
  long create() throws SQLException {
    long lsn =
        Long.parseLong(
            session.text(
                "select lsn - '0/0' from pg_create_logical_replication_slot(?, 'pgoutput')", name));
    // What committed just before that place is not streamed, so the pass that follows must see it.
    long latest = Long.parseLong(session.text("select pg_current_xact_id()::text"));
    if (!TransactionSnapshot.await(session, snapshot -> snapshot.oldestOpen() > latest)) {
      drop();
      throw Problem.failed(
          "The feed cannot start while a transaction that has written stays open.",
          "End the long transaction that pg_stat_activity shows, then run again.");
    }
    return lsn;
  }

  /** Returns whether there was one. */
  boolean drop() throws SQLException {
    if (state().filter(State::ofThisDatabase).isEmpty()) {
      return false;
    }
    whenFree(unused -> session.text("select pg_drop_replication_slot(?)::text", name));
    return true;
  }

  /** Runs work that needs the slot to itself, once whoever has it lets go. */
  <T> T whenFree(SourceDatabase.Work<T> work) throws SQLException {
    Backoff backoff = new Backoff(HANDOVER);
    while (true) {
      while (state().filter(State::active).isPresent() && backoff.pause()) {
        // Asked rather than tried, since each try would put an error in the server's log.
      }
      try {
        return work.run(session);
      } catch (SQLException e) {
        if (!"55006".equals(e.getSQLState()) || !backoff.pause()) {
          throw e;
        }
      }
    }
  }

  String dropCommand() {
    return "SELECT pg_drop_replication_slot('" + name + "')";
  }
}
