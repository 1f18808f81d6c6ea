package dev.staygone.ledger;

import java.sql.Connection;
import java.util.function.Function;
import javax.sql.DataSource;

/** Where a ledger is stored. */
public interface Database extends AutoCloseable {
  Dialect dialect();

  /** Runs work in a transaction that sees one state of the database. */
  <T> T read(Function<Connection, T> work);

  /** Runs work in a transaction that is durable on return, and rolled back if the work throws. */
  <T> T write(Function<Connection, T> work);

  /** Connections for migrations. */
  DataSource dataSource();

  Locks locks();

  @Override
  void close();
}
