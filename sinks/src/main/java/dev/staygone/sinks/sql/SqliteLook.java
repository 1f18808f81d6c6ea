package dev.staygone.sinks.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * How to read a SQLite file without changing it or leaving a file beside it. Reading a file in WAL
 * mode creates a log and its index, which only a connection that may write removes again.
 */
enum SqliteLook {
  /** There is a log already, which a connection that may write would merge into the file. */
  READ_ONLY,
  /** The connection may write, and refuses every statement that would. */
  QUERY_ONLY,
  /** The log could not be created or removed, so the file is read without locks. */
  UNLOCKED;

  private static final byte[] MAGIC = "SQLite format 3\0".getBytes(UTF_8);
  private static final int WAL_MODE_AT = 19;

  static SqliteLook at(Path path) throws IOException {
    Path file = path.toRealPath();
    if (hasLog(file)) {
      return READ_ONLY;
    }
    if (Files.isWritable(file) && Files.isWritable(requireNonNull(file.getParent()))) {
      return QUERY_ONLY;
    }
    return header(file)[WAL_MODE_AT] == 2 ? UNLOCKED : READ_ONLY;
  }

  /** Closing a file drops this process's locks on it, so no connection to it may be open. */
  static boolean isDatabase(Path file) throws IOException {
    return Files.isRegularFile(file)
        && Arrays.equals(Arrays.copyOf(header(file), MAGIC.length), MAGIC);
  }

  private static boolean hasLog(Path file) {
    return Files.exists(Path.of(file + "-wal")) || Files.exists(Path.of(file + "-journal"));
  }

  private static byte[] header(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.copyOf(in.readNBytes(WAL_MODE_AT + 1), WAL_MODE_AT + 1);
    }
  }
}
