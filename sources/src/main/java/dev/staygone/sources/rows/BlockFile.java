package dev.staygone.sources.rows;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file of longs, created on the first write and deleted on close. On Unix it is
 * unlinked at once, so a killed process leaves nothing behind.
 */
public final class BlockFile implements AutoCloseable {
  private final Path folder;
  private final ByteBuffer bytes;
  private @Nullable FileChannel file;
  private int blocks;

  /** The block length is in longs. */
  public BlockFile(Path folder, int blockLength) {
    this.folder = folder;
    this.bytes = ByteBuffer.allocate(blockLength * Long.BYTES).order(ByteOrder.nativeOrder());
  }

  /** Returns the block's number, counted from 0. */
  public int append(long[] block) {
    try {
      if (file == null) {
        Path path = Files.createTempFile(Files.createDirectories(folder), "rows", ".tmp");
        file =
            FileChannel.open(
                path,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      bytes.clear().asLongBuffer().put(block);
      while (bytes.hasRemaining()) {
        file.write(bytes, (long) blocks * bytes.capacity() + bytes.position());
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return blocks++;
  }

  public int blocks() {
    return blocks;
  }

  public void read(int number, long[] block) {
    try {
      IOUtils.readFully(
          requireNonNull(file).position((long) number * bytes.capacity()), bytes.clear());
    } catch (IOException e) {
      throw failure(e);
    }
    bytes.flip().asLongBuffer().get(block);
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
  }

  private Problem failure(IOException error) {
    return Problem.failed(
        "A working file in " + folder + " cannot be used: " + FileErrors.describe(error) + ".",
        "Check that data_dir is writable and has free space.");
  }
}
