package dev.staygone.ledger;

import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.storage.sql.Database;
import dev.staygone.storage.sql.Dialect;
import dev.staygone.storage.sql.Migrations;
import dev.staygone.storage.sql.SqlWriter;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** A pushed source's gate, run within a transaction that an application begins and ends. */
public final class EmbeddedGate {
  /** Its ledger is closed. Only its hash keys and its clock are used. */
  private final SourceLedger source;

  private final Dialect dialect;

  private EmbeddedGate(SourceLedger source, Dialect dialect) {
    this.source = source;
    this.dialect = dialect;
  }

  /** Creates the ledger and the source if they are missing, and then closes the database. */
  public static EmbeddedGate open(
      Database database, List<FeatureTables> features, Path keyFile, String source) {
    try (Ledger ledger =
        Ledger.open(database, features, keyFile, Clock.systemUTC(), new SecureRandom())) {
      return new EmbeddedGate(
          new SourceLedger(ledger, ledger.entry(source, false), SourcePolicy.DEFAULT),
          database.dialect());
    }
  }

  public EncodedContent encode(RecordContent content) {
    return source.encode(content, Readers.EVERYONE);
  }

  /**
   * Judges and applies one change. After a failure none of it remains, even if the caller commits.
   */
  public ChangeResult admit(
      Connection connection, PushedChange change, String writer, boolean trusted)
      throws SQLException {
    Savepoint before = connection.setSavepoint();
    try (SqlWriter sql = new SqlWriter(connection, dialect)) {
      ChangeResult result =
          Commit.inCallersTransaction(
              sql,
              commit -> {
                WriteTransaction tx = commit.lock(source.with(lockAndReadPolicy(sql)));
                List<ChangeResult> judged =
                    tx.pushedGate(writer).admit(List.of(change), trusted, tx.state().pause != null);
                tx.stopConditions().noteRun();
                return judged.get(0);
              });
      connection.releaseSavepoint(before);
      return result;
    } catch (RuntimeException e) {
      try {
        connection.rollback(before);
      } catch (SQLException ended) {
        e.addSuppressed(ended);
      }
      throw e;
    }
  }

  /** It writes before it reads, because SQLite waits for its lock only in that order. */
  private SourcePolicy lockAndReadPolicy(SqlWriter sql) {
    if (dialect == Dialect.SQLITE) {
      // As on the ledger's own connections, freed pages must not keep content that may be erased
      // later.
      sql.number("pragma secure_delete = on");
    }
    Optional<SourcePolicy> policy =
        sql.first(
            "update staygone_source set counter = counter where id = ? returning policy",
            row -> SourcePolicy.ofGateRules(row.textOrNull()),
            source.id());
    Migrations.requireKnown(Migrations.version(sql));
    SourceCatalog.Identity identity = new SourceCatalog(sql).identity().orElseThrow();
    identity.requireInUse();
    if (policy.isEmpty() || !identity.id().equals(source.ledger().id())) {
      throw Problem.badInput(
          "The connection leads to another ledger than the one that was opened.",
          "Use one database and schema for both.");
    }
    return policy.get();
  }
}
