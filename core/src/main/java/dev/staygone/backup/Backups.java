package dev.staygone.backup;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Operator;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Problem;
import dev.staygone.storage.LocalFiles;
import dev.staygone.storage.lock.Locks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes, lists, registers and retires the backups that erasures must reach. */
public final class Backups {
  private final Ledger ledger;
  private final BackupRegistry registry;
  private final BackupInventory inventory;
  private final OldLedgers oldLedgers;

  /** The lifetime is how long the config says that backups are kept. */
  public Backups(Ledger ledger, Path dataDir, @Nullable Duration lifetime) {
    this.ledger = ledger;
    this.registry = new BackupRegistry(ledger);
    this.inventory = new BackupInventory(ledger, lifetime);
    this.oldLedgers = new OldLedgers(ledger, dataDir);
  }

  /** The state of a backup's file. */
  public enum Status {
    PRESENT,
    /** The file is being written, or its write was interrupted. */
    UNFINISHED,
    /** Its path has no file, or a different file. */
    MISSING,
    /** The file is missing, and older than the configured backup lifetime. */
    EXPIRED,
    UNREADABLE,
    RETIRED,
    /** The file is now the live ledger. */
    IN_USE
  }

  /**
   * One backup.
   *
   * @param expires null unless the config sets a backup lifetime
   */
  public record Entry(
      String id,
      Backup.Kind kind,
      Status status,
      String path,
      Instant writtenAt,
      @Nullable Instant expires) {}

  /** The result of {@code backups list}, oldest first. */
  public record Listed(List<Entry> backups) {}

  /** The result of a retirement or a registration. */
  public record Changed(List<Entry> backups, long stillPending) {}

  public Entry write(Path target) {
    if (!ledger.files().isLocal()) {
      throw Problem.badInput(
          "The ledger is on PostgreSQL, which has its own backups.",
          "Use pg_dump, which is consistent while the service runs.");
    }
    try (Locks.Held unused = ledger.locks().acquire(BackupInventory.LOCK)) {
      BackupFile.refuseExisting(target);
      registry.all().stream()
          .filter(earlier -> new BackupFile(ledger, earlier).isUnfinished())
          .forEach(inventory::removeLeftovers);
      Path folder = LocalFiles.folder(requireNonNull(target.getParent()));
      Backup backup = registry.next(LocalFiles.realPath(folder).resolve(target.getFileName()));
      BackupFile file = new BackupFile(ledger, backup);
      file.begin();
      try {
        registry.save(backup);
      } catch (Problem unregistered) {
        file.removeDrafts();
        throw unregistered;
      }
      try {
        file.write();
      } finally {
        inventory.removeLeftovers(backup);
      }
      return describe(backup);
    }
  }

  public Listed list() {
    return new Listed(registered().stream().map(this::describe).toList());
  }

  private List<Backup> registered() {
    return registry.all().stream()
        .filter(backup -> backup.state() != Backup.State.DISCARDED)
        .toList();
  }

  /**
   * Records that an operator declared these backups destroyed. With no ID, it takes every missing
   * one.
   */
  public List<Entry> retire(List<String> ids, Operator operator) {
    try (Locks.Held unused = ledger.locks().acquire(BackupInventory.LOCK)) {
      List<Backup> all = registered();
      List<Backup> chosen =
          ids.isEmpty()
              ? all.stream().filter(backup -> inventory.statusOf(backup) == Status.MISSING).toList()
              : ids.stream().distinct().map(id -> requireAbsent(all, id)).toList();
      return chosen.stream().map(backup -> describe(retire(backup, operator))).toList();
    }
  }

  private Backup retire(Backup backup, Operator operator) {
    if (backup.state() == Backup.State.RETIRED) {
      return backup;
    }
    Decisions.logRetirement(ledger, operator, backup.copyName());
    return registry.save(backup.in(Backup.State.RETIRED));
  }

  private Backup requireAbsent(List<Backup> all, String id) {
    Backup backup =
        all.stream()
            .filter(one -> one.id().equals(id))
            .findFirst()
            .orElseThrow(
                () ->
                    Problem.notFound(
                        "There is no backup with the ID '" + id + "'.",
                        "See them with: staygone backups list"));
    if (Set.of(Status.PRESENT, Status.IN_USE).contains(inventory.statusOf(backup))) {
      throw Problem.badInput(
          backup.path() + " is still there, and erasures clean it.",
          "Retire a backup once it is destroyed.");
    }
    return backup;
  }

  /**
   * Records a backup's new path, or adds an unknown backup. Records that were already erased are
   * removed from it at once.
   */
  public Entry register(Path file) {
    try (Locks.Held unused = ledger.locks().acquire(BackupInventory.LOCK)) {
      LedgerFileReader found = new LedgerFileReader(ledger, file);
      if (!file.isAbsolute() || !Files.isRegularFile(file)) {
        throw Problem.badInput(
            "There is no file at " + file + ".",
            "Give its whole path, on the machine that runs Staygone.");
      }
      if (found.isInUse()) {
        throw Problem.badInput(file + " is the ledger itself.", "Name a backup of it.");
      }
      LedgerFileReader.Identity identity =
          found
              .identity()
              .orElseThrow(
                  () ->
                      Problem.badInput(
                          file + " is no SQLite copy of this ledger, and was left as it is.",
                          "If it is compressed or encrypted, unpack it first."));
      Backup backup = findOrAdd(identity.kind(), LocalFiles.realPath(file), identity.mark());
      if (ledger.read(shared -> shared.erasures().count()) > 0) {
        ErasableCopy.ReadBack cleaned = inventory.clean(backup);
        if (!cleaned.clean()) {
          throw Problem.failed(cleaned.verified(), "Let it end, and register the file again.");
        }
      }
      return describe(backup);
    }
  }

  private Backup findOrAdd(Backup.Kind kind, Path path, String mark) {
    List<Backup> same = registered().stream().filter(backup -> backup.mark().equals(mark)).toList();
    Optional<Backup> known =
        same.stream()
            .filter(backup -> backup.path().equals(path))
            .findFirst()
            .or(
                () ->
                    same.stream()
                        .filter(
                            backup ->
                                Set.of(Status.MISSING, Status.EXPIRED, Status.RETIRED)
                                    .contains(inventory.statusOf(backup)))
                        .findFirst());
    if (known.isEmpty()) {
      return registry.save(registry.found(kind, path, mark));
    }
    Backup backup = known.get();
    new BackupFile(ledger, backup).removeDrafts();
    return backup.path().equals(path) && backup.state() == Backup.State.KEPT
        ? backup
        : registry.save(backup.at(path));
  }

  /**
   * Call it at start-up. It repairs the registry after a restore, and registers an unused ledger in
   * this data folder, which an erasure on another machine could not find.
   */
  public void recover() {
    registry.unmarkLedger();
    oldLedgers.registerDefault();
  }

  /** Begins to take these erasure requests through the backups. */
  public BackupSweep sweep(Collection<String> requests) {
    return new BackupSweep(ledger, inventory, oldLedgers, requests);
  }

  private Entry describe(Backup backup) {
    return new Entry(
        backup.id(),
        backup.kind(),
        inventory.statusOf(backup),
        backup.path().toString(),
        backup.writtenAt(),
        inventory.expiryOf(backup).orElse(null));
  }
}
