package dev.staygone.backup;

import dev.staygone.ledger.Ledger;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Problem;
import dev.staygone.storage.LocalFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks the registered backups against the files that are really there, and cleans those files.
 */
final class BackupInventory {
  /**
   * Held while a backup is written, cleaned, registered or retired, so an erasure waits for a
   * backup that began before it.
   */
  static final String LOCK = "backups";

  private final Ledger ledger;
  private final BackupRegistry registry;
  private final @Nullable Duration lifetime;

  BackupInventory(Ledger ledger, @Nullable Duration lifetime) {
    this.ledger = ledger;
    this.registry = new BackupRegistry(ledger);
    this.lifetime = lifetime;
  }

  Backups.Status statusOf(Backup backup) {
    LedgerFileReader file = new LedgerFileReader(ledger, backup.path());
    boolean retired = backup.state() == Backup.State.RETIRED;
    try {
      if (file.isInUse()) {
        return Backups.Status.IN_USE;
      }
      if (file.identity().filter(found -> found.mark().equals(backup.mark())).isPresent()) {
        return Backups.Status.PRESENT;
      }
    } catch (Problem unreadable) {
      if (Thread.currentThread().isInterrupted()) {
        throw unreadable;
      }
      return retired ? Backups.Status.RETIRED : Backups.Status.UNREADABLE;
    }
    if (new BackupFile(ledger, backup).isUnfinished()) {
      return Backups.Status.UNFINISHED;
    }
    if (retired) {
      return Backups.Status.RETIRED;
    }
    return expiryOf(backup).filter(ledger.now()::isAfter).isPresent()
        ? Backups.Status.EXPIRED
        : Backups.Status.MISSING;
  }

  /** An old ledger never expires, since backup rotation does not remove it. */
  Optional<Instant> expiryOf(Backup backup) {
    return backup.kind() == Backup.Kind.BACKUP
        ? expiryIfWrittenAt(backup.writtenAt())
        : Optional.empty();
  }

  Optional<Instant> expiryIfWrittenAt(Instant written) {
    return Optional.ofNullable(lifetime).map(written::plus);
  }

  /** Removes the drafts that an interrupted write or cleaning left. Call it holding the lock. */
  Backup removeLeftovers(Backup backup) {
    BackupFile file = new BackupFile(ledger, backup);
    Backup settled = backup;
    if (file.isUnfinished() && statusOf(backup) == Backups.Status.UNFINISHED) {
      // The draft may have filled the disk that the registry is on.
      file.emptyUnfinished();
      settled = registry.save(backup.in(Backup.State.DISCARDED));
    }
    file.removeDrafts();
    return settled;
  }

  /** Removes erased records from a backup that is present. Call it holding the lock. */
  ErasableCopy.ReadBack clean(Backup backup) {
    // Replacing a symbolic link would leave the file that it points at.
    Path real = LocalFiles.realPath(backup.path());
    return new BackupFile(
            ledger, real.equals(backup.path()) ? backup : registry.save(backup.at(real)))
        .clean();
  }
}
