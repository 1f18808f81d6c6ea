package dev.staygone.sources.rows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.ProxyInputStream;

/** Fails as soon as its file has changed, so that a reader never sees a mix of two versions. */
final class UnchangedFileInput extends ProxyInputStream {
  private final Path file;
  private final FileStamp stamp;

  private UnchangedFileInput(Path file, FileStamp stamp) throws IOException {
    super(Files.newInputStream(file));
    this.file = file;
    this.stamp = stamp;
  }

  static UnchangedFileInput open(Path file) throws IOException {
    return new UnchangedFileInput(file, FileStamp.of(file));
  }

  /** The JDK computes this by seeking, which fails on a pipe. */
  @Override
  public int available() {
    return 0;
  }

  @Override
  protected void afterRead(int count) throws IOException {
    if (stamp.regular() && !stamp.equals(FileStamp.of(file))) {
      throw new Changed();
    }
  }

  static final class Changed extends IOException {
    private static final long serialVersionUID = 1L;
  }
}
