package dev.staygone.sinks.sql;

import dev.staygone.spi.PostgresTable;
import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Describes a managed table to a guard. */
record GuardableChunks(PostgresServer server, SinkTables tables) implements PostgresTable {
  /** The setting that marks a delivery. It counts only from a role that may raise fences. */
  static final String DELIVERY = "staygone.delivery";

  @Override
  public Connection connect() throws SQLException {
    return server.connect();
  }

  @Override
  public Layout describe(Connection connection) throws SQLException {
    long oid = find(connection, tables.chunks()).oid();
    SqlFragment fences = find(connection, tables.fences()).name();
    return new Layout(
        oid,
        List.of("source", "record_id"),
        "t.record_id",
        new Managed(
            "t.source",
            fences.text() + " f where f.record_key = t.record_key",
            "(current_setting('"
                + DELIVERY
                + "', true) is not distinct from 'on' and has_table_privilege(%s, "
                + SqlFragment.of("%s", fences.text()).inlined().replace("%", "%%")
                + ", 'update'))"));
  }

  private CatalogEntry find(Connection connection, SqlFragment table) throws SQLException {
    return CatalogEntry.find(connection, table)
        .orElseThrow(
            () ->
                Problem.badInput(
                    tables.subject() + " does not exist.", "Run a sync, which creates it."));
  }
}
