package dev.staygone.ledger;

import dev.staygone.spi.Problem;
import dev.staygone.spi.Progress;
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
public final class LedgerCopy {
  private final Path file;
  private final Database from;
  private final PostgresDatabase to;
  private final Progress progress;
  private final Clock clock;

  private LedgerCopy(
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
  public static Report run(Path sqliteFile, String postgresUrl, Progress progress, Clock clock) {
    if (!Files.isRegularFile(sqliteFile)) {
      throw nothingToCopy(sqliteFile);
    }
    try (PostgresDatabase to = new PostgresDatabase(postgresUrl);
        Database from = new SqliteDatabase(sqliteFile);
        Locks.Held unusedOld = from.locks().acquire(Ledger.SET_UP);
        Locks.Held unusedNew = to.locks().acquire(Ledger.SET_UP)) {
      return new LedgerCopy(sqliteFile, from, to, progress, clock).move();
    }
  }

  private static Problem nothingToCopy(Path file) {
    return Problem.badInput(
        "There is no ledger at " + file + " to copy.",
        "A new installation needs no copy: set ledger in the config to the PostgreSQL URL.");
  }

  private Report move() {
    Migrations.apply(from);
    Catalog.Identity old = identityOf(from).orElseThrow(() -> nothingToCopy(file));
    Migrations.apply(to);
    Catalog.Identity found = identityOf(to).orElse(null);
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
    to.write(Ledger.within(to, shared -> shared.catalog().markCopy(null, null)));
    return new Report(
        to.toString(),
        tables,
        "Set ledger in the config to the new URL, and keep the hash key. Erasures clean %s, and no purge does. Once you have deleted it, retire it: see staygone backups list"
            .formatted(file));
  }

  private List<Table> handOver(Connection old) {
    String copy = UUID.randomUUID().toString();
    try (Sql sql = new Sql(old, Dialect.SQLITE)) {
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
              Row::text,
              Migrations.HISTORY);
      long rows =
          names.stream().mapToLong(name -> sql.number("select count(*) from " + name)).sum();
      List<Table> tables = to.write(target -> fill(old, target, names, rows, copy));
      new Catalog(sql).markCopy(copy, to.toString());
      return tables;
    }
  }

  private List<Table> fill(
      Connection old, Connection target, List<String> names, long rows, String copy) {
    try (Progress.Task task = progress.start("copying and verifying", 2 * rows);
        Sql sql = new Sql(target, Dialect.POSTGRESQL)) {
      List<Table> tables = new ArrayList<>();
      for (String name : names) {
        tables.add(new Table(name, new TableCopy(name, task).copy(old, target)));
      }
      new Catalog(sql).markCopy(copy, null);
      return tables;
    }
  }

  private static Optional<Catalog.Identity> identityOf(Database database) {
    return database.read(Ledger.within(database, shared -> shared.catalog().identity()));
  }
}
