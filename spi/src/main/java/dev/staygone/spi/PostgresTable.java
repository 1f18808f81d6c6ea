package dev.staygone.spi;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
   * @param index null for an application's table
   */
  record Layout(long oid, List<String> idColumns, String id, @Nullable Index index) {
    /** The layout of an application's table. */
    public Layout(long oid, List<String> idColumns, String id) {
      this(oid, idColumns, id, null);
    }
  }

  /** What a guard must also know about a table of chunks, as SQL of the same kind. */
  sealed interface Index {}

  /**
   * A table that another pipeline writes. The layout's ID is spelt as it is stored, and its columns
   * include the filter's.
   *
   * @param filter true for the rows that are the source's
   * @param chunk a text that two writes of the same chunk share, whatever random IDs and dates each
   *     has
   */
  record Adopted(String filter, String chunk) implements Index {}

  /**
   * A table that a sink writes. A delivery deletes a record's rows before it inserts the new ones.
   *
   * @param source the name of the row's source
   * @param fence what follows {@code from} in a query for the row that a delivery of the record
   *     locks
   * @param isDelivery true only while a delivery writes. Its {@code %s} stands for the name of the
   *     writer's role.
   */
  record Managed(String source, String fence, String isDelivery) implements Index {}
}
