package dev.staygone.app.operations;

import dev.staygone.backup.Backups;
import dev.staygone.erase.Erasures;
import dev.staygone.ledger.Operator;
import dev.staygone.spi.Problem;
import java.nio.file.Path;
import java.util.List;

/** Writes backups, and tracks them so that erasures can clean them. */
public final class BackupOperations {
  private final Erasures erasures;
  private final Backups backups;
  private final Path dataDir;

  BackupOperations(Erasures erasures, Path dataDir) {
    this.erasures = erasures;
    this.backups = erasures.backups();
    this.dataDir = dataDir;
  }

  public Backups.Entry write(Path target) {
    if (target.startsWith(dataDir)) {
      throw Problem.badInput(
          "A backup in the data folder would be lost with it.",
          "Name a file outside " + dataDir + ".");
    }
    return backups.write(target.toAbsolutePath());
  }

  public Backups.Listed list() {
    return backups.list();
  }

  /** Registers a backup that was moved or copied, and resumes the erasures that waited for it. */
  public Backups.Changed register(Path file) {
    return new Backups.Changed(List.of(backups.register(file)), erasures.resume().size());
  }

  /**
   * Declares backups destroyed, and resumes erasures. With no ID, it retires every missing backup.
   */
  public Backups.Changed retire(List<String> ids, Operator operator) {
    return new Backups.Changed(backups.retire(ids, operator), erasures.resume().size());
  }
}
