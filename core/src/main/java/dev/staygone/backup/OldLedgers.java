package dev.staygone.backup;

import dev.staygone.ledger.Ledger;
import dev.staygone.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Finds ledgers that lie unused in the data folder, and registers them so that erasures clean them.
 */
final class OldLedgers {
  private final Ledger ledger;
  private final BackupRegistry registry;
  private final Path dataDir;
  private final Path defaultLedger;

  OldLedgers(Ledger ledger, Path dataDir) {
    this.ledger = ledger;
    this.registry = new BackupRegistry(ledger);
    this.dataDir = dataDir;
    this.defaultLedger = dataDir.resolve("ledger.db");
  }

  /** Checks only the default path, and only while no old ledger is registered. */
  void registerDefault() {
    if (registry.all().stream().noneMatch(backup -> backup.kind() == Backup.Kind.OLD_LEDGER)) {
      registerIfUnused(defaultLedger);
    }
  }

  /** Also finds a ledger that was renamed, such as one set aside for a restore. */
  void registerAll() {
    if (Files.notExists(defaultLedger)) {
      // The write-ahead log of a ledger that was deleted by hand still has its last pages.
      LocalFiles.remove(LedgerFileReader.beside(defaultLedger, "-wal"));
    }
    // Files are chosen by name, since closing a file drops the locks that this process has on it.
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(LocalFiles.folder(dataDir), "ledger*")) {
      for (Path file : files) {
        if (Stream.of("-wal", "-shm", "-journal").noneMatch(file.toString()::endsWith)) {
          registerIfUnused(file);
        }
      }
    } catch (IOException e) {
      throw LocalFiles.failure(dataDir, e);
    }
  }

  private void registerIfUnused(Path candidate) {
    LedgerFileReader file = new LedgerFileReader(ledger, candidate);
    if (!file.isInUse()) {
      file.identity().ifPresent(found -> register(LocalFiles.realPath(candidate), found.mark()));
    }
  }

  private void register(Path path, String mark) {
    if (registry.all().stream()
        .noneMatch(backup -> backup.path().equals(path) && backup.mark().equals(mark))) {
      registry.save(registry.found(Backup.Kind.OLD_LEDGER, path, mark));
    }
  }
}
