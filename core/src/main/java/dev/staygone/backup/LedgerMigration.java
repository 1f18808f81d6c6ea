package dev.staygone.backup;

import dev.staygone.kit.internal.postgres.ErasedTable;
import dev.staygone.ledger.FeatureTables;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.RecordTraces;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.spi.Problem;
import dev.staygone.storage.LocalFiles;
import dev.staygone.storage.lock.Locks;
import dev.staygone.storage.sql.Database;
import dev.staygone.storage.sql.Dialect;
import dev.staygone.storage.sql.Migrations;
import dev.staygone.storage.sql.PostgresDatabase;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlWriter;
import dev.staygone.storage.sql.SqliteDatabase;
import dev.staygone.storage.sql.TableCopy;
import dev.staygone.work.Progress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * Moves a ledger from SQLite to PostgreSQL. At no moment do both open, so they cannot diverge:
 *
 * <ol>
 *   <li>With the old one's writers shut out, the new one is filled, read back and committed, marked
 *       as unfinished.
 *   <li>The old one is marked as moved.
 *   <li>The new one's mark is lifted.
 * </ol>
 *
 * <p>Running it again after a crash starts over, or does the last step if only that is left.
 */
public final class LedgerMigration {
  private final Path file;
  private final Database from;
  private final PostgresDatabase to;
  private final Progress progress;
  private final Clock clock;

  private LedgerMigration(
      Path file, Database from, PostgresDatabase to, Progress progress, Clock clock) {
    this.clock = clock;
    this.file = file;
    this.from = from;
    this.to = to;
    this.progress = progress;
  }

  /**
   * What was copied and read back.
   *
   * @param to the new ledger's address, with no password
   * @param tables none where an earlier run had left only the last step
   */
  public record Report(String to, List<Table> tables, String nextStep) {}

  /** One table, whose rows are the same on both sides. */
  public record Table(String name, long rows) {}

  /** The old ledger need not be open, and may be in use. */
  public static Report run(
      Path sqliteFile,
      String postgresUrl,
      List<FeatureTables> features,
      Progress progress,
      Clock clock) {
    if (!Files.isRegularFile(sqliteFile)) {
      throw nothingToCopy(sqliteFile);
    }
    try (PostgresDatabase to = new PostgresDatabase(postgresUrl);
        Database from = new SqliteDatabase(sqliteFile);
        Locks.Held unusedOld = from.locks().acquire(Ledger.SET_UP);
        Locks.Held unusedNew = to.locks().acquire(Ledger.SET_UP)) {
      return new LedgerMigration(sqliteFile, from, to, progress, clock)
          .move(RecordTraces.erasedTables(features));
    }
  }

  private static Problem nothingToCopy(Path file) {
    return Problem.badInput(
        "There is no ledger at " + file + " to copy.",
        "A new installation needs no copy: set ledger in the config to the PostgreSQL URL.");
  }

  private Report move(List<ErasedTable> erasedTables) {
    Migrations.apply(from, erasedTables);
    SourceCatalog.Identity old = identityOf(from).orElseThrow(() -> nothingToCopy(file));
    Migrations.apply(to, erasedTables);
    SourceCatalog.Identity found = identityOf(to).orElse(null);
    boolean unfinished = found != null && found.copy() != null && found.id().equals(old.id());
    List<Table> tables = List.of();
    if (!(found != null && unfinished && Objects.equals(found.copy(), old.copy()))) {
      old.requireInUse();
      if (found != null && !unfinished) {
        throw Problem.badInput(
            "The database at " + to + " already holds a ledger, so nothing was copied.",
            "Copy to an empty database, or to an empty schema with ?currentSchema=NAME.");
      }
      tables = from.write(this::handOver);
    }
    to.update(sql -> new SourceCatalog.Writer(sql).markCopy(null, null));
    return new Report(
        to.toString(),
        tables,
        "Set ledger in the config to the new URL, and keep the hash key. Erasures clean %s, and no purge does. Once you have deleted it, retire it: see staygone backups list"
            .formatted(file));
  }

  private List<Table> handOver(Connection old) {
    String copy = UUID.randomUUID().toString();
    try (SqlWriter sql = new SqlWriter(old, Dialect.SQLITE)) {
      BackupRegistry.save(
          sql,
          Backup.first(
              copy,
              Backup.Kind.OLD_LEDGER,
              LocalFiles.realPath(file),
              copy,
              clock.instant(),
              Map.of()));
      List<String> names =
          sql.list(
              "select name from sqlite_schema where type = 'table' and name glob 'staygone_*' and name <> ? order by name",
              ResultRow::text,
              Migrations.HISTORY);
      long rows =
          names.stream().mapToLong(name -> sql.number("select count(*) from " + name)).sum();
      List<Table> tables = to.write(target -> fill(old, target, names, rows, copy));
      new SourceCatalog.Writer(sql).markCopy(copy, to.toString());
      return tables;
    }
  }

  private List<Table> fill(
      Connection old, Connection target, List<String> names, long rows, String copy) {
    try (Progress.Task task = progress.start("copying and verifying", 2 * rows);
        SqlWriter sql = new SqlWriter(target, Dialect.POSTGRESQL)) {
      List<Table> tables = new ArrayList<>();
      for (String name : names) {
        tables.add(new Table(name, new TableCopy(name, task).copy(old, target)));
      }
      new SourceCatalog.Writer(sql).markCopy(copy, null);
      return tables;
    }
  }

  private static Optional<SourceCatalog.Identity> identityOf(Database database) {
    return database.query(sql -> new SourceCatalog(sql).identity());
  }
}
