package dev.staygone.api;

import dev.staygone.features.Ledgers;
import dev.staygone.ledger.EmbeddedGate;
import dev.staygone.ledger.PushedChange;
import dev.staygone.spi.Problem;
import dev.staygone.storage.sql.Database;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * One writer's way through the gate of one pushed source.
 *
 * <pre>{@code
 * SourceWriter catalog = SourceWriter.open(url, hashKeyFile, "catalog", "importer");
 *
 * connection.setAutoCommit(false);
 * if (catalog.write(connection, Write.of(id, generationRead, name)).accepted()) {
 *   upsertCategory(connection, id, name);
 * }
 * connection.commit();
 * }</pre>
 *
 * <p>Commit whatever the verdict is, since a rollback also undoes the log of a rejection and the
 * hold of a held change. The first call locks the source until the transaction ends, and that holds
 * up every other change to it, deletions included. So keep the transaction short, and call the gate
 * before touching your own rows.
 *
 * <p>It is immutable, holds no connection, and may be shared between threads.
 */
public final class SourceWriter {
  private final EmbeddedGate gate;
  private final String name;
  private final boolean trusted;

  private SourceWriter(EmbeddedGate gate, String name, boolean trusted) {
    this.gate = gate;
    this.name = name;
    this.trusted = trusted;
  }

  /**
   * Checks the ledger, after creating its tables, its hash key and the source if they are new. Call
   * it at start-up and outside any transaction, since it uses connections of its own.
   *
   * @param url the application's database: {@code jdbc:sqlite:FILE}, {@code jdbc:postgresql://...}
   *     or {@code postgresql://user:password@host:5432/database}
   * @param hashKeyFile the installation's secret, without which the ledger is useless
   * @param source the name of a pushed source
   * @param writer how the history and the rejection log name this writer
   * @throws SQLException if the database cannot be reached, the key is not this ledger's, the
   *     ledger is from a newer version, or the source is a pulled one
   */
  public static SourceWriter open(String url, Path hashKeyFile, String source, String writer)
      throws SQLException {
    try {
      return new SourceWriter(
          EmbeddedGate.open(Database.at(url), Ledgers.FEATURES, hashKeyFile, source),
          writer,
          false);
    } catch (Problem problem) {
      throw failure(problem);
    }
  }

  /**
   * Returns a writer whose {@link Write#recreating()} is believed. Keep it for paths where a person
   * asks for the record back, and never choose it by what a payload says.
   */
  public SourceWriter trustedToRecreate() {
    return new SourceWriter(gate, name, true);
  }

  /**
   * Judges a write and records the result, without committing.
   *
   * @param connection to the ledger's database, with auto-commit off
   * @throws SQLException with the database's own state and code, so a serialization failure can be
   *     retried as usual. Nothing of the call is left in the transaction.
   * @throws IllegalStateException if auto-commit is on
   */
  public Verdict write(Connection connection, Write write) throws SQLException {
    return submit(connection, write.asPush(gate));
  }

  /**
   * Judges a deletion and records the result, without committing. The ID need not be known yet.
   *
   * @param connection as for {@link #write}
   * @param generation no lower than the live record's. Writes up to it are rejected from now on.
   * @throws SQLException as {@link #write} does
   * @throws IllegalArgumentException as {@link Write#of} does
   */
  public Verdict delete(Connection connection, String id, long generation) throws SQLException {
    return submit(connection, new PushedChange.Delete(Write.checked(id), generation));
  }

  private Verdict submit(Connection connection, PushedChange push) throws SQLException {
    if (connection.getAutoCommit()) {
      throw new IllegalStateException(
          "A verdict that commits before your own write races with deletions. Call setAutoCommit(false) first.");
    }
    try {
      return new Verdict(gate.admit(connection, push, name, trusted));
    } catch (Problem problem) {
      throw failure(problem);
    }
  }

  static SQLException failure(Problem problem) {
    String message = problem.reason() + " " + problem.nextStep();
    return problem.getCause() instanceof SQLException origin
        ? new SQLException(message, origin.getSQLState(), origin.getErrorCode(), origin)
        : new SQLException(message, problem.getCause());
  }
}
