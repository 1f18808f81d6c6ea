package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.gate.Cause;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Names;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * One source's journal: lines of one width, each ending in its CRC-32. The first is rewritten in
 * place, and has the highest number that the source has drawn. The others are its entries in order.
 */
final class JournalFile implements AutoCloseable {
  private static final int WIDTH = 128;
  private static final int TEXT = WIDTH - 10;
  private static final String FORMAT = "staygone-journal-1";

  private final Path path;
  private final FileChannel channel;
  private long size;

  /** What the first line says. */
  record Head(boolean pulled, long counter) {}

  JournalFile(Path path) throws IOException {
    this.path = path;
    channel =
        FileChannel.open(
            path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    size = Math.max(0, channel.size() / WIDTH - 1);
  }

  /** Null for a file that is new. */
  @Nullable Head head() throws IOException {
    String[] words = words(0);
    if (words.length == 0 && size == 0) {
      return null;
    }
    if (words.length != 3 || !words[0].equals(FORMAT)) {
      throw damaged(0);
    }
    return new Head(words[1].equals("pulled"), Long.parseLong(words[2]));
  }

  void setHead(Head head) throws IOException {
    write(0, line(FORMAT + (head.pulled() ? " pulled " : " pushed ") + head.counter()));
  }

  /** Leaves out lines at the end that a crash has torn. The ledger still has them. */
  @Nullable JournalEntry last() throws IOException {
    while (size > 0 && words(size).length == 0) {
      size--;
    }
    return size == 0 ? null : entry(size - 1);
  }

  long size() {
    return size;
  }

  JournalEntry entry(long index) throws IOException {
    String[] words = words(index + 1);
    if (words.length != 6) {
      throw damaged(index + 1);
    }
    return new JournalEntry(
        Long.parseLong(words[0]),
        Names.parse(JournalEntry.Kind.class, words[1]).orElseThrow(),
        Hash.parse(words[2]).orElseThrow(),
        Long.parseLong(words[3]),
        Names.parse(Cause.class, words[4]).orElse(null),
        Instant.ofEpochMilli(Long.parseLong(words[5])));
  }

  /** The entries are on disk when this returns. */
  void append(List<JournalEntry> entries) throws IOException {
    StringBuilder lines = new StringBuilder();
    for (JournalEntry one : entries) {
      Cause cause = one.cause();
      lines.append(
          line(
              one.number()
                  + " "
                  + Names.of(one.kind())
                  + " "
                  + one.key()
                  + " "
                  + one.generation()
                  + " "
                  + (cause == null ? "-" : Names.of(cause))
                  + " "
                  + one.at().toEpochMilli()));
    }
    write(size + 1, lines.toString());
    channel.force(false);
    size += entries.size();
  }

  private void write(long line, String text) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(text.getBytes(UTF_8));
    while (bytes.hasRemaining()) {
      channel.write(bytes, line * WIDTH + bytes.position());
    }
  }

  /** None where the line is missing or fails its check. */
  private String[] words(long line) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(WIDTH);
    int read = 0;
    while (bytes.hasRemaining() && read >= 0) {
      read = channel.read(bytes, line * WIDTH + bytes.position());
    }
    String whole = new String(bytes.array(), StandardCharsets.ISO_8859_1);
    String text = whole.substring(0, TEXT).strip();
    return line(text).equals(whole) ? text.split(" ", -1) : new String[0];
  }

  private static String line(String text) {
    CRC32 check = new CRC32();
    check.update(text.getBytes(UTF_8));
    return text
        + " ".repeat(TEXT + 1 - text.length())
        + HexFormat.of().toHexDigits((int) check.getValue())
        + "\n";
  }

  private Problem damaged(long line) {
    return Problem.badInput(
        "The journal "
            + path
            + " is damaged at line "
            + (line + 1)
            + ", or is from a newer version.",
        "Put back a copy of it. If the ledger is not from a backup, remove the file instead, and it is written again.");
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
