package dev.staygone.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The PostgreSQL table behind a source or a store, on which a guard can be installed. */
public interface PostgresTable {
  /** Opens a connection, which the caller closes. */
  Connection connect() throws SQLException;

  /**
   * Looks the table up in the catalog, and changes nothing.
   *
   * @throws Problem if the table or one of its configured columns is missing
   */
  Layout describe(Connection connection) throws SQLException;

  /**
   * How a row names its record. The SQL calls the row {@code t}, has no parameters, and qualifies
   * every name outside {@code pg_catalog}.
   *
   * @param oid the table's object ID
   * @param idColumns the columns that the ID is made from, spelt as in the catalog
   * @param id an expression for the ID as text, which is null if the row has none
   */
  record Layout(long oid, List<String> idColumns, String id) {}
}
