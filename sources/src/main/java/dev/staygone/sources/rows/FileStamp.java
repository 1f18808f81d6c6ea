package dev.staygone.sources.rows;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/**
 * A file's attributes. Two equal stamps mean the same bytes, provided that {@link #settle} was
 * called on the first before the bytes were read.
 *
 * @param changed the status change time, which no program can set back. On a system that has none,
 *     it is the modification time.
 * @param inode distinguishes a replaced file from the old one, or is 0
 */
public record FileStamp(boolean regular, long size, Instant modified, Instant changed, long inode) {
  private static final Duration KERNEL_TICK = Duration.ofMillis(20);
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  public static FileStamp of(Path file, LinkOption... options) throws IOException {
    if (!file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      BasicFileAttributes basic = Files.readAttributes(file, BasicFileAttributes.class, options);
      Instant modified = basic.lastModifiedTime().toInstant();
      return new FileStamp(basic.isRegularFile(), basic.size(), modified, modified, 0);
    }
    Map<String, Object> unix =
        Files.readAttributes(file, "unix:isRegularFile,size,lastModifiedTime,ctime,ino", options);
    return new FileStamp(
        (Boolean) requireNonNull(unix.get("isRegularFile")),
        (Long) requireNonNull(unix.get("size")),
        ((FileTime) requireNonNull(unix.get("lastModifiedTime"))).toInstant(),
        ((FileTime) requireNonNull(unix.get("ctime"))).toInstant(),
        (Long) requireNonNull(unix.get("ino")));
  }

  /**
   * Waits for the end of the clock tick in which the file last changed, since a second edit within
   * that tick would leave the same stamp. It returns at once for an older file.
   */
  public void settle(Clock clock) {
    boolean wholeSeconds = changed.equals(changed.truncatedTo(ChronoUnit.SECONDS));
    Duration tick = wholeSeconds ? COARSE_TICK : KERNEL_TICK;
    Duration age = Duration.between(changed, clock.instant());
    if (age.abs().compareTo(tick) < 0) {
      try {
        Thread.sleep(tick.minus(age).toMillis() + 1);
      } catch (InterruptedException e) {
        throw Problem.interrupted();
      }
    }
  }
}
