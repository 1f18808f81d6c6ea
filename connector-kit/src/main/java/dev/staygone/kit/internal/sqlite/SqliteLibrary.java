package dev.staygone.kit.internal.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.spi.Problem;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Unpacks and loads SQLite's native library, then deletes the file at once. The driver deletes its
 * own copy only on a clean exit, and gives no reason when it cannot write one.
 */
public final class SqliteLibrary {
  private static final String FOLDER = "org.sqlite.lib.path";
  private static final String NAME = "org.sqlite.lib.name";
  private static final String PREFIX = "staygone-sqlite-";
  private static boolean loaded;

  private SqliteLibrary() {}

  /** Call this before the first connection to a SQLite file. */
  public static synchronized void load() {
    if (loaded || System.getProperty(FOLDER) != null || System.getProperty(NAME) != null) {
      return;
    }
    String name = LibraryLoaderUtil.getNativeLibName();
    Path folder =
        Path.of(System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir")));
    try (InputStream library =
        SQLiteJDBCLoader.class.getResourceAsStream(
            LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
      // If the jar has no library for this platform, the driver looks for the system's.
      if (library != null) {
        load(
            library,
            Files.createTempFile(folder, PREFIX + ProcessHandle.current().pid() + "-", name));
        removeLeftovers(folder);
      }
      loaded = true;
    } catch (Exception e) {
      throw Problem.failed(
          "SQLite's library could not be unpacked and run in the temporary folder %s: %s."
              .formatted(folder, explain(e)),
          "Make room there, or name another that lets programs run, as in JAVA_OPTS=-Djava.io.tmpdir=/var/tmp",
          e);
    }
  }

  private static void load(InputStream library, Path file) throws Exception {
    try {
      try (OutputStream out = Files.newOutputStream(file)) {
        library.transferTo(out);
      }
      System.setProperty(FOLDER, String.valueOf(file.getParent()));
      System.setProperty(NAME, String.valueOf(file.getFileName()));
      SQLiteJDBCLoader.initialize();
    } finally {
      System.clearProperty(FOLDER);
      System.clearProperty(NAME);
      boolean unused = file.toFile().delete();
    }
  }

  /**
   * Deletes the copies of dead processes. One is left if a process is killed while loading, or if
   * the system cannot delete a library that is in use.
   */
  private static void removeLeftovers(Path folder) {
    Pattern left = Pattern.compile(PREFIX + "(\\d{1,18})-.*");
    for (String name : requireNonNullElse(folder.toFile().list(), new String[0])) {
      Matcher match = left.matcher(name);
      if (match.matches() && ProcessHandle.of(Long.parseLong(match.group(1))).isEmpty()) {
        boolean unused = folder.resolve(name).toFile().delete();
      }
    }
  }

  private static String explain(Exception e) {
    if (e instanceof NoSuchFileException) {
      return "it does not exist";
    }
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }
}
