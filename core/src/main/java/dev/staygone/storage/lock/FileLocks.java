package dev.staygone.storage.lock;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.staygone.storage.LocalFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Locks on files in one folder. Each file names the process that locked it last. */
public final class FileLocks implements Locks {
  /** Closing any channel on a file drops this process's lock on it, so only a holder opens one. */
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  /** Of a fixed length, so that it replaces another without the cost of truncating the file. */
  private static final byte[] SIGNATURE =
      "%-128.128s".formatted(ProcessDescription.NAME).getBytes(US_ASCII);

  private final Path folder;

  public FileLocks(Path folder) {
    try {
      this.folder = LocalFiles.folder(folder).toRealPath();
    } catch (IOException e) {
      throw LocalFiles.failure(folder, e);
    }
  }

  @Override
  public Optional<Held> tryAcquire(String name) {
    Path file = folder.resolve(name);
    if (!HELD_HERE.add(file)) {
      return Optional.empty();
    }
    FileChannel channel = null;
    boolean locked = false;
    try {
      channel =
          FileChannel.open(
              file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
      locked = channel.tryLock() != null;
      if (locked) {
        sign(channel);
      }
      FileChannel held = channel;
      return locked ? Optional.of(() -> release(file, held)) : Optional.empty();
    } catch (IOException e) {
      throw LocalFiles.failure(file, e);
    } finally {
      if (!locked) {
        release(file, channel);
      }
    }
  }

  @Override
  public Optional<String> otherHolder(String name) {
    Path file = folder.resolve(name);
    if (!HELD_HERE.add(file)) {
      return Optional.empty();
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
      String signed = new String(signature(channel), US_ASCII).trim();
      // Only another process's lock is tested, since a test holds the lock for a moment and could
      // make a real attempt fail.
      return signed.equals(ProcessDescription.NAME)
              || channel.tryLock(0, Long.MAX_VALUE, true) != null
          ? Optional.empty()
          : Optional.of(signed.isEmpty() ? "another process" : signed);
    } catch (IOException neverLocked) {
      return Optional.empty();
    } finally {
      HELD_HERE.remove(file);
    }
  }

  private static void sign(FileChannel channel) {
    try {
      if (!Arrays.equals(signature(channel), SIGNATURE)) {
        channel.write(ByteBuffer.wrap(SIGNATURE), 0);
      }
    } catch (IOException e) {
      // The lock must work on a full disk too.
    }
  }

  private static byte[] signature(FileChannel channel) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(SIGNATURE.length);
    channel.read(bytes, 0);
    return bytes.array();
  }

  private static void release(Path file, @Nullable FileChannel channel) {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw LocalFiles.failure(file, e);
    } finally {
      HELD_HERE.remove(file);
    }
  }
}
