package dev.staygone.erase;

import static java.util.Objects.requireNonNull;

import dev.staygone.backup.Backup;
import dev.staygone.backup.BackupFile;
import dev.staygone.backup.BackupRegistry;
import dev.staygone.backup.LedgerFileReader;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.Operator;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Problem;
import dev.staygone.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes backups, and keeps track of them and of a ledger that was left behind, so that erasures
 * reach them.
 */
public final class Backups {
  /**
   * Held while a backup is written, cleaned or decided on, so an erasure waits for one that began
   * before it.
   */
  static final String LOCK = "backups";

  private final Ledger ledger;
  private final BackupRegistry registry;
  private final Path dataDir;
  private final Path defaultLedger;
  private final @Nullable Duration lifetime;

  /** The lifetime is how long the config says that backups are kept. */
  public Backups(Ledger ledger, Path dataDir, @Nullable Duration lifetime) {
    this.ledger = ledger;
    this.registry = new BackupRegistry(ledger);
    this.dataDir = dataDir;
    this.defaultLedger = dataDir.resolve("ledger.db");
    this.lifetime = lifetime;
  }

  /** What an erasure would find. */
  public enum Status {
    PRESENT,
    /** It is being written, or that was cut short. */
    UNFINISHED,
    /** Nothing is under its name, or another file is. */
    MISSING,
    /** It is missing, and older than backups are declared to live. */
    EXPIRED,
    UNREADABLE,
    RETIRED,
    /** It is the ledger now. */
    IN_USE
  }

  /**
   * One file.
   *
   * @param expires by the config's declaration, if it makes one
   */
  public record Entry(
      String id,
      Backup.Kind kind,
      Status status,
      String path,
      Instant writtenAt,
      @Nullable Instant expires) {}

  /** Of {@code backups list}, oldest first. */
  public record Listed(List<Entry> backups) {}

  /** What a retirement or a registration did. */
  public record Changed(List<Entry> backups, long stillPending) {}

  public Entry write(Path target) {
    if (!ledger.files().isLocal()) {
      throw Problem.badInput(
          "The ledger is on PostgreSQL, which has its own backups.",
          "Use pg_dump, which is consistent while the service runs.");
    }
    return ledger
        .locks()
        .holding(
            LOCK,
            () -> {
              BackupFile.refuseExisting(target);
              registry.all().stream()
                  .filter(earlier -> new BackupFile(ledger, earlier).isUnfinished())
                  .forEach(this::tidy);
              Path folder = LocalFiles.folder(requireNonNull(target.getParent()));
              Backup backup =
                  registry.next(LocalFiles.realPath(folder).resolve(target.getFileName()));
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
                tidy(backup);
              }
              return describe(backup);
            });
  }

  public Listed list() {
    return new Listed(registered().stream().map(this::describe).toList());
  }

  private List<Backup> registered() {
    return registry.all().stream()
        .filter(backup -> backup.state() != Backup.State.DISCARDED)
        .toList();
  }

  /** Takes a person's word that these are destroyed, or those that are missing if none is named. */
  List<Entry> retire(List<String> ids, Operator operator) {
    return ledger
        .locks()
        .holding(
            LOCK,
            () -> {
              List<Backup> all = registered();
              List<Backup> chosen =
                  ids.isEmpty()
                      ? all.stream().filter(backup -> statusOf(backup) == Status.MISSING).toList()
                      : ids.stream().distinct().map(id -> outOfReach(all, id)).toList();
              List<Entry> retired = new ArrayList<>();
              for (Backup backup : chosen) {
                if (backup.state() == Backup.State.RETIRED) {
                  retired.add(describe(backup));
                  continue;
                }
                ledger
                    .sources()
                    .forEach(
                        source ->
                            source.update(
                                tx ->
                                    tx.decisions()
                                        .add(
                                            operator,
                                            Decisions.Action.RETIRE,
                                            copyName(backup),
                                            null)));
                retired.add(describe(registry.save(backup.in(Backup.State.RETIRED))));
              }
              return retired;
            });
  }

  private Backup outOfReach(List<Backup> all, String id) {
    Backup backup =
        all.stream()
            .filter(one -> one.id().equals(id))
            .findFirst()
            .orElseThrow(
                () ->
                    Problem.notFound(
                        "There is no backup with the ID '" + id + "'.",
                        "See them with: staygone backups list"));
    if (Set.of(Status.PRESENT, Status.IN_USE).contains(statusOf(backup))) {
      throw Problem.badInput(
          backup.path() + " is still there, and erasures clean it.",
          "Retire a backup once it is destroyed.");
    }
    return backup;
  }

  /**
   * Follows a backup to its new place, or takes in one that is not known. Earlier erasures reach it
   * at once.
   */
  Entry register(Path file) {
    return ledger
        .locks()
        .holding(
            LOCK,
            () -> {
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
                                  file
                                      + " is no SQLite copy of this ledger, and was left as it is.",
                                  "If it is compressed or encrypted, unpack it first."));
              Backup backup = enter(identity.kind(), LocalFiles.realPath(file), identity.mark());
              if (ledger.read(shared -> shared.erasures().count()) > 0) {
                ErasableCopy.ReadBack cleaned = clean(backup);
                if (!cleaned.clean()) {
                  throw Problem.failed(
                      cleaned.verified(), "Let it end, and register the file again.");
                }
              }
              return describe(backup);
            });
  }

  private Backup enter(Backup.Kind kind, Path path, String mark) {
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
                                    .contains(statusOf(backup)))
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
   * Call it at start-up. It mends the registry after a restore, and enters a ledger that lies
   * unused in this data folder, of which an erasure on another machine would not learn.
   */
  public void takeStock() {
    registry.unmarkLedger();
    if (registry.all().stream().noneMatch(backup -> backup.kind() == Backup.Kind.OLD_LEDGER)) {
      enterLeftBehind(defaultLedger);
    }
  }

  private void enterLeftBehind(Path candidate) {
    LedgerFileReader file = new LedgerFileReader(ledger, candidate);
    if (!file.isInUse()) {
      file.identity()
          .ifPresent(
              found -> {
                Path path = LocalFiles.realPath(candidate);
                if (registry.all().stream()
                    .noneMatch(
                        backup ->
                            backup.path().equals(path) && backup.mark().equals(found.mark()))) {
                  registry.save(registry.found(Backup.Kind.OLD_LEDGER, path, found.mark()));
                }
              });
    }
  }

  /**
   * Enters each ledger that lies unused in the data folder, such as one that was set aside for a
   * restore.
   */
  void searchDataFolder() {
    if (Files.notExists(defaultLedger)) {
      // The log of a ledger that was deleted by hand still has its last pages.
      LocalFiles.remove(LedgerFileReader.beside(defaultLedger, "-wal"));
    }
    // Only by name, since closing a file drops the locks that this process has on it.
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(LocalFiles.folder(dataDir), "ledger*")) {
      for (Path file : files) {
        if (Stream.of("-wal", "-shm", "-journal").noneMatch(file.toString()::endsWith)) {
          enterLeftBehind(file);
        }
      }
    } catch (IOException e) {
      throw LocalFiles.failure(dataDir, e);
    }
  }

  /** Removes what an interrupted writing or cleaning has left. Call it holding the lock. */
  Backup tidy(Backup backup) {
    BackupFile file = new BackupFile(ledger, backup);
    Backup settled = backup;
    if (file.isUnfinished() && statusOf(backup) == Status.UNFINISHED) {
      // The draft may have filled the disk that the registry is on.
      file.emptyUnfinished();
      settled = registry.save(backup.in(Backup.State.DISCARDED));
    }
    file.removeDrafts();
    return settled;
  }

  /** Call it holding the lock, for one that is present. */
  ErasableCopy.ReadBack clean(Backup backup) {
    // Replacing a symbolic link would leave the file that it points at.
    Path real = LocalFiles.realPath(backup.path());
    return new BackupFile(
            ledger, real.equals(backup.path()) ? backup : registry.save(backup.at(real)))
        .clean();
  }

  Status statusOf(Backup backup) {
    LedgerFileReader file = new LedgerFileReader(ledger, backup.path());
    boolean retired = backup.state() == Backup.State.RETIRED;
    try {
      if (file.isInUse()) {
        return Status.IN_USE;
      }
      if (file.identity().filter(found -> found.mark().equals(backup.mark())).isPresent()) {
        return Status.PRESENT;
      }
    } catch (Problem unreadable) {
      if (Thread.currentThread().isInterrupted()) {
        throw unreadable;
      }
      return retired ? Status.RETIRED : Status.UNREADABLE;
    }
    if (new BackupFile(ledger, backup).isUnfinished()) {
      return Status.UNFINISHED;
    }
    if (retired) {
      return Status.RETIRED;
    }
    return expiryOf(backup).filter(ledger.now()::isAfter).isPresent()
        ? Status.EXPIRED
        : Status.MISSING;
  }

  /** No rotation of backups removes a ledger that was left behind. */
  Optional<Instant> expiryOf(Backup backup) {
    return backup.kind() == Backup.Kind.BACKUP
        ? expiryOfOneFrom(backup.writtenAt())
        : Optional.empty();
  }

  Optional<Instant> expiryOfOneFrom(Instant written) {
    return Optional.ofNullable(lifetime).map(written::plus);
  }

  /** What receipts and the decision log call it. A path could name a person. */
  static String copyName(Backup backup) {
    return (backup.kind() == Backup.Kind.BACKUP ? "backup " : "old ledger ") + backup.id();
  }

  private Entry describe(Backup backup) {
    return new Entry(
        backup.id(),
        backup.kind(),
        statusOf(backup),
        backup.path().toString(),
        backup.writtenAt(),
        expiryOf(backup).orElse(null));
  }
}
