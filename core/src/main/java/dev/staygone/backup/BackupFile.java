package dev.staygone.backup;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.BackupErasure;
import dev.staygone.ledger.Ledger;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Problem;
import dev.staygone.storage.LocalFiles;
import dev.staygone.storage.sql.Dialect;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Writes and cleans one backup's file. Drafts go in a sibling folder that is named after the
 * backup's ID, so whatever a crash leaves can be found. Callers must hold {@link
 * BackupInventory#LOCK}.
 */
final class BackupFile {
  /**
   * Added to a cleaned file's modification time: enough for a file sync tool to see a change, and
   * too little to affect rotation by age.
   */
  private static final Duration TOUCH = Duration.ofSeconds(2);

  private final Ledger ledger;
  private final Backup backup;
  private final Path path;
  private final Path drafts;

  BackupFile(Ledger ledger, Backup backup) {
    this.ledger = ledger;
    this.backup = backup;
    this.path = backup.path();
    this.drafts = path.resolveSibling(".staygone-" + backup.id() + ".partial");
  }

  /** Creates an empty draft. {@link #isUnfinished} is true from now until {@link #write} ends. */
  void begin() {
    LocalFiles.writePrivately(firstDraft(), "");
  }

  boolean isUnfinished() {
    return Files.exists(firstDraft());
  }

  void emptyUnfinished() {
    try {
      Files.write(firstDraft(), new byte[0]);
    } catch (IOException e) {
      throw LocalFiles.failure(firstDraft(), e);
    }
  }

  private Path firstDraft() {
    return drafts.resolve("new.db");
  }

  /** Writes a consistent copy of the ledger, while others go on using it. */
  void write() {
    ledger.files().copyInto(firstDraft(), backup.mark());
    refuseExisting(path);
    try {
      LocalFiles.publish(firstDraft(), path);
    } catch (IOException e) {
      throw LocalFiles.failure(path, e);
    }
  }

  static void refuseExisting(Path path) {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      throw Problem.badInput(path + " already exists, and was left as it is.", "Name a new file.");
    }
  }

  /**
   * Removes every erased record from the file. The caller must have checked that the file is this
   * backup.
   */
  ErasableCopy.ReadBack clean() {
    if (backup.kind() == Backup.Kind.OLD_LEDGER) {
      // Other processes may still have an old ledger open, so it is cleaned in place.
      try (Ledger copy = ledger.openCopy(path)) {
        BackupErasure.run(ledger, copy, backup.mark());
        return copy.files()
            .rewrite()
            .after("No table of the ledger that was left behind has the records' IDs or content.");
      }
    }
    try {
      replace();
    } catch (IOException e) {
      throw LocalFiles.failure(path, e);
    } finally {
      removeDrafts();
    }
    return ErasableCopy.ReadBack.clean(
        ErasableCopy.Check.BYTES,
        "The backup was replaced by a file that was written anew from its rows, among which none has the records' IDs or content.",
        "Copies that were made of it before. " + ErasableCopy.FREED_BLOCKS);
  }

  private void replace() throws IOException {
    closeLog();
    requireAlone();
    BasicFileAttributes before = Files.readAttributes(path, BasicFileAttributes.class);
    Path work = drafts.resolve("work.db");
    Path clean = drafts.resolve("clean.db");
    LocalFiles.writePrivately(work, "");
    LocalFiles.writePrivately(clean, "");
    try (OutputStream out = Files.newOutputStream(work)) {
      Files.copy(path, out);
    }
    if (new LedgerFileReader(ledger, work)
        .identity()
        .filter(found -> found.mark().equals(backup.mark()))
        .isEmpty()) {
      throw changed();
    }
    try (Ledger copy = ledger.openCopy(work)) {
      BackupErasure.run(ledger, copy, backup.mark());
      copy.files().copyInto(clean, backup.mark());
    }
    Files.setLastModifiedTime(
        clean, FileTime.from(before.lastModifiedTime().toInstant().plus(TOUCH)));
    // Flushing is slow, so do it before the final check that the original has not changed.
    LocalFiles.flush(clean);
    keepAccess(clean);
    requireAlone();
    BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
    if (!Objects.equals(now.fileKey(), before.fileKey())
        || !now.lastModifiedTime().equals(before.lastModifiedTime())) {
      throw changed();
    }
    LocalFiles.rename(clean, path);
  }

  private static Problem changed() {
    return Problem.failed(
        "The file changed while it was being cleaned, and was left as it is.",
        "Run: staygone erasures resume");
  }

  /**
   * Removes a write-ahead log that a reader left. SQLite does that when the last connection closes.
   */
  private void closeLog() {
    if (hasLog()) {
      try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + path.toUri());
          SqlWriter sql = new SqlWriter(connection, Dialect.SQLITE)) {
        sql.exists("staygone_ledger");
      } catch (SQLException e) {
        throw SqlReader.failure(e);
      }
    }
  }

  private boolean hasLog() {
    return Stream.of("-wal", "-journal")
        .anyMatch(suffix -> Files.exists(LedgerFileReader.beside(path, suffix)));
  }

  /**
   * Throws if the file is open elsewhere or has a hard link. Either would keep the old bytes after
   * it is replaced.
   */
  private void requireAlone() throws IOException {
    if (hasLog()) {
      throw Problem.failed("Another program has the file open.", "Close it there.");
    }
    if (path.getFileSystem().supportedFileAttributeViews().contains("unix")
        && (int) Files.getAttribute(path, "unix:nlink") > 1) {
      throw Problem.failed(
          "The file has another name, by a hard link, under which it would keep the records.",
          "Remove the other names, or make them copies and register those.");
    }
  }

  private void keepAccess(Path clean) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(clean, PosixFileAttributeView.class);
    if (view != null) {
      PosixFileAttributes old = Files.readAttributes(path, PosixFileAttributes.class);
      PosixFileAttributes own = view.readAttributes();
      if (!own.group().equals(old.group())) {
        view.setGroup(old.group());
      }
      if (!own.permissions().equals(old.permissions())) {
        view.setPermissions(old.permissions());
      }
      if (!own.owner().equals(old.owner())) {
        view.setOwner(old.owner());
      }
    }
  }

  void removeDrafts() {
    if (Files.exists(drafts)) {
      try (Stream<Path> files = Files.walk(drafts)) {
        files.sorted(Comparator.reverseOrder()).forEach(LocalFiles::remove);
      } catch (IOException e) {
        throw LocalFiles.failure(drafts, e);
      } catch (UncheckedIOException e) {
        throw LocalFiles.failure(drafts, requireNonNull(e.getCause()));
      }
    }
  }
}
