package dev.staygone.storage.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.storage.LocalFiles;
import dev.staygone.storage.lock.FileLocks;
import dev.staygone.storage.lock.Locks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Journals as files. */
final class JournalFolder implements JournalStorage {
  private final Path folder;
  private final Locks locks;

  JournalFolder(Path folder) {
    this.folder = LocalFiles.folder(folder);
    this.locks = new FileLocks(folder);
  }

  @Override
  public List<String> names() {
    try (Stream<Path> files = Files.list(LocalFiles.folder(folder))) {
      return files.map(file -> file.getFileName().toString()).toList();
    } catch (IOException e) {
      throw LocalFiles.failure(folder, e);
    }
  }

  /** Threads wait on the monitor, which is quicker than polling for the file lock. */
  @Override
  public synchronized <T> T with(String name, Function<Lines, T> work) {
    // The folder may have been deleted while this process ran.
    Path path = LocalFiles.folder(folder).resolve(name);
    try (Locks.Held unused = locks.acquire("lock");
        FileChannel channel =
            FileChannel.open(
                path,
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
      return work.apply(new Open(path, channel));
    } catch (IOException e) {
      throw LocalFiles.failure(path, e);
    }
  }

  @Override
  public <T> Optional<T> peek(String name, Function<Lines, T> work) {
    Path path = folder.resolve(name);
    try (FileChannel channel = FileChannel.open(path)) {
      return Optional.of(work.apply(new Open(path, channel)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw LocalFiles.failure(path, e);
    }
  }

  private record Open(Path path, FileChannel channel) implements Lines {
    @Override
    public long count() {
      try {
        return channel.size() / JournalLine.WIDTH;
      } catch (IOException e) {
        throw LocalFiles.failure(path, e);
      }
    }

    @Override
    public String read(long line) {
      ByteBuffer bytes = ByteBuffer.allocate(JournalLine.WIDTH);
      try {
        for (int read = 0; bytes.hasRemaining() && read >= 0; ) {
          read = channel.read(bytes, line * JournalLine.WIDTH + bytes.position());
        }
      } catch (IOException e) {
        throw LocalFiles.failure(path, e);
      }
      return StandardCharsets.ISO_8859_1.decode(bytes.flip()).toString();
    }

    @Override
    public void write(long first, List<String> lines) {
      ByteBuffer bytes = ByteBuffer.wrap(String.join("", lines).getBytes(UTF_8));
      try {
        while (bytes.hasRemaining()) {
          channel.write(bytes, first * JournalLine.WIDTH + bytes.position());
        }
      } catch (IOException e) {
        throw LocalFiles.failure(path, e);
      }
    }

    @Override
    public void makeDurable() {
      try {
        channel.force(false);
      } catch (IOException e) {
        throw LocalFiles.failure(path, e);
      }
    }

    @Override
    public String place() {
      return path.toString();
    }
  }
}
