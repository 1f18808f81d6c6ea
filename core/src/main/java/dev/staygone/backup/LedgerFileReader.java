package dev.staygone.backup;

import static java.util.Objects.requireNonNull;

import dev.staygone.kit.internal.sqlite.SqliteLibrary;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceCatalog;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.storage.LocalFiles;
import dev.staygone.storage.sql.Dialect;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Inspects a file that may be a copy of the ledger, at any schema version, without changing it. */
final class LedgerFileReader {
  private final Ledger ledger;
  private final Path path;

  LedgerFileReader(Ledger ledger, Path path) {
    this.ledger = ledger;
    this.path = path;
  }

  /**
   * Identifies a copy of the ledger.
   *
   * @param mark the one that a backup or a move wrote into the file, or else the digest of its
   *     bytes
   */
  record Identity(Backup.Kind kind, String mark) {}

  /** Whether the file is the live ledger, under any path. */
  boolean isInUse() {
    if (!Files.exists(path) || !ledger.files().isLocal()) {
      return false;
    }
    String own =
        ledger
            .read(
                shared ->
                    shared
                        .sql()
                        .first(
                            "select file from pragma_database_list where name = 'main'",
                            ResultRow::text))
            .orElse("");
    try {
      return !own.isEmpty() && Files.isSameFile(path, Path.of(own));
    } catch (IOException e) {
      throw LocalFiles.failure(path, e);
    }
  }

  /**
   * Returns empty unless the file is a ledger with this installation's hash key.
   *
   * @throws Problem if the file cannot be read, such as when it is damaged
   */
  Optional<Identity> identity() {
    if (!Files.isRegularFile(path)) {
      return Optional.empty();
    }
    try {
      return read(this::identity);
    } catch (Problem problem) {
      if (problem.getCause() instanceof SQLiteException cause
          && cause.getResultCode() == SQLiteErrorCode.SQLITE_NOTADB) {
        return Optional.empty();
      }
      throw problem;
    }
  }

  private Optional<Identity> identity(SqlWriter sql) {
    List<String> columns =
        sql.list("select name from pragma_table_info('staygone_ledger')", ResultRow::text);
    SourceCatalog.Identity found =
        columns.contains("key_check") ? new SourceCatalog(sql).identity().orElse(null) : null;
    if (found == null || !found.keyCheck().equals(ledger.keyCheck())) {
      return Optional.empty();
    }
    if (found.movedTo() != null) {
      return Optional.of(new Identity(Backup.Kind.OLD_LEDGER, requireNonNull(found.copy())));
    }
    Optional<String> mark =
        columns.contains("backup_mark")
            ? sql.first(
                "select backup_mark from staygone_ledger where backup_mark is not null",
                ResultRow::text)
            : Optional.empty();
    return Optional.of(new Identity(Backup.Kind.BACKUP, mark.orElseGet(this::digest)));
  }

  /**
   * Whether each record is already erased in the file, or belongs to a source that the file lacks.
   */
  boolean hasErased(List<ErasureLog.Erased> records) {
    List<SourceLedger> sources = ledger.sources();
    return read(
        sql ->
            sources.stream()
                .allMatch(
                    source -> {
                      List<Hash> keys =
                          records.stream()
                              .filter(one -> one.source() == source.id())
                              .map(ErasureLog.Erased::key)
                              .toList();
                      return sql.first(
                              "select id from staygone_source where name = ?",
                              ResultRow::integer,
                              source.keyName())
                          .map(
                              id ->
                                  sql.listIn(
                                              "select key from staygone_record where source = ? and state = 'erased' and key"
                                                  + SqlReader.IN_LIST,
                                              ResultRow::hash,
                                              keys,
                                              id)
                                          .size()
                                      == keys.size())
                          .orElse(true);
                    }));
  }

  private <T> T read(Function<SqlWriter, T> work) {
    SqliteLibrary.load();
    // Without "immutable", even a read-only connection leaves files beside the database.
    String how = Files.exists(beside(path, "-wal")) ? "?mode=ro" : "?mode=ro&immutable=1";
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    try (Connection connection = config.createConnection("jdbc:sqlite:" + path.toUri() + how);
        SqlWriter sql = new SqlWriter(connection, Dialect.SQLITE)) {
      return work.apply(sql);
    } catch (SQLException e) {
      throw unreadable(e);
    } catch (Problem problem) {
      throw problem.getCause() instanceof SQLException cause ? unreadable(cause) : problem;
    }
  }

  private Problem unreadable(SQLException e) {
    return Problem.failed(
        path + " cannot be read: " + SqlReader.explain(e) + ".",
        "Check its permissions. If it is damaged, destroy it and retire it.",
        e);
  }

  private String digest() {
    try (DigestInputStream bytes =
        new DigestInputStream(Files.newInputStream(path), MessageDigest.getInstance("SHA-256"))) {
      bytes.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(bytes.getMessageDigest().digest());
    } catch (IOException e) {
      throw LocalFiles.failure(path, e);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** One of the files that SQLite keeps beside a database. */
  static Path beside(Path database, String suffix) {
    return database.resolveSibling(database.getFileName() + suffix);
  }
}
