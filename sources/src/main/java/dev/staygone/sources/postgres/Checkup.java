package dev.staygone.sources.postgres;

import dev.staygone.spi.Finding;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What {@code doctor} finds. It only reads the catalog. */
final class Checkup {
  private Checkup() {}

  static List<Finding> of(Session session, Mapping mapping, Naming naming) throws SQLException {
    Table table = Table.describe(session, mapping);
    Family family = Family.of(session, table);
    Slot slot = Slot.of(session, naming);
    Optional<Obstacle> obstacle =
        Replication.obstacle(slot, Publication.of(session, naming, slot), family);
    List<Finding> findings = new ArrayList<>();
    findings.add(key(session, table));
    findings.add(
        obstacle
            .map(Obstacle::asFinding)
            .orElse(
                Finding.ok(
                    "logical replication",
                    "The server, the user and " + table.sql() + " allow a feed.")));
    if (obstacle.isPresent() && !table.pollable()) {
      findings.add(
          warning(
              "polling",
              "Polling needs a table, and SELECT on all of it, so edits too wait for a pass.",
              "Grant that, or lower reconcile.every."));
    }
    if (table.rowSecurity()) {
      findings.add(
          warning(
              "row security",
              "Policies decide which rows the user sees. A hidden or deleted row is withdrawn as lost access.",
              "To mirror every row, give the user BYPASSRLS."));
    }
    if (obstacle.isEmpty()) {
      findings.add(walLimit(session));
    }
    slot.state().ifPresent(state -> findings.add(slot(slot, state, obstacle.isEmpty())));
    findings.addAll(otherSlots(session, slot));
    return findings;
  }

  private static Finding key(Session session, Table table) throws SQLException {
    return table.hasUniqueId(session)
        ? Finding.ok("key", "A unique index covers the 'id' columns.")
        : warning(
            "key",
            "No unique index covers the 'id' columns. Rows that share an ID are not mirrored, and each lookup may scan the table.",
            "Set 'id' to the primary key. For a view, check that its table has such an index.");
  }

  private static Finding walLimit(Session session) throws SQLException {
    String limit = session.text("show max_slot_wal_keep_size");
    return limit.equals("-1")
        ? warning(
            "WAL limit",
            "While the feed is not read, its slot keeps WAL until the server's disk is full.",
            "Set max_slot_wal_keep_size. Past it the slot is lost, which costs one pass.")
        : Finding.ok("WAL limit", "A slot keeps at most " + limit + ".");
  }

  private static Finding slot(Slot slot, Slot.State state, boolean usable) {
    String name = "The slot " + slot.name();
    if (!state.ofThisDatabase()) {
      return new Finding(
          "slot",
          Finding.Grade.FAILED,
          name + " belongs to another database or to a standby.",
          "Give the source another 'slot'.");
    }
    if (!state.readable()) {
      return warning(
          "slot", name + " is lost.", "The next sync replaces it, and reconciles in full.");
    }
    String keeps = name + " keeps " + state.retainedBytes() + " bytes of WAL";
    return usable
        ? Finding.ok("slot", keeps + ".")
        : warning(
            "slot",
            keeps + ", and cannot be read.",
            "Have an administrator run: " + slot.dropCommand());
  }

  /** A source that was renamed or removed leaves its slot behind. */
  private static List<Finding> otherSlots(Session session, Slot ours) throws SQLException {
    return session.list(
        """
        select slot_name from pg_replication_slots
        where starts_with(slot_name, ?) and slot_name <> ? and database = current_database()
          and not active and pg_current_wal_flush_lsn() - restart_lsn > 2 ^ 30 and not pg_is_in_recovery()""",
        row ->
            warning(
                "other slots",
                "The slot " + row.getString(1) + " is idle, and keeps over 1 GiB of WAL.",
                "If no source uses it, run: " + new Slot(session, row.getString(1)).dropCommand()),
        Naming.PREFIX,
        ours.name());
  }

  private static Finding warning(String check, String detail, String nextStep) {
    return new Finding(check, Finding.Grade.WARNING, detail, nextStep);
  }
}
