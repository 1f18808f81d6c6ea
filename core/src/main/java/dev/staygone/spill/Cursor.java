package dev.staygone.spill;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.LocalFiles;
import dev.staygone.spi.Hash;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a spill in key order, by merging its runs. */
public final class Cursor {
  private static final int MEMORY = 4 << 20;

  private final PriorityQueue<Head> heads = new PriorityQueue<>();
  private @Nullable Head current;

  private Cursor(List<Head> runs) {
    runs.stream().filter(Head::advance).forEach(heads::add);
  }

  record Run(long start, int length) {}

  static Cursor over(ByteBuffer sorted) {
    return new Cursor(List.of(new Head(0, sorted, (into, at) -> {}, new Run(0, 0))));
  }

  static Cursor over(Path file, FileChannel channel, List<Run> runs) {
    int share = Math.max(256, Math.min(1 << 16, MEMORY / runs.size()));
    Filler filler =
        (into, at) -> {
          try {
            readFully(channel, into, at);
          } catch (IOException e) {
            throw LocalFiles.failure(file, e);
          }
        };
    return new Cursor(
        IntStream.range(0, runs.size())
            .mapToObj(i -> new Head(i, ByteBuffer.allocate(share).flip(), filler, runs.get(i)))
            .toList());
  }

  static void readFully(FileChannel channel, ByteBuffer into, long at) throws IOException {
    for (long start = at - into.position(); into.hasRemaining(); ) {
      if (channel.read(into, start + into.position()) < 0) {
        throw new EOFException("the file was cut short");
      }
    }
  }

  /** Moves to the next entry, and returns whether there is one. */
  public boolean next() {
    if (current != null && current.advance()) {
      heads.add(current);
    }
    current = heads.poll();
    return current != null;
  }

  /** Moves to the last entry of the next key. */
  public boolean nextDistinct() {
    while (next()) {
      Head following = heads.peek();
      if (!(following != null && following.key.equals(key()))
          && !requireNonNull(current).repeats()) {
        return true;
      }
    }
    return false;
  }

  public Hash key() {
    return requireNonNull(current).key;
  }

  /** The entry's payload, from the buffer's position. It is good until the cursor moves. */
  public ByteBuffer payload() {
    return requireNonNull(current).payload();
  }

  public int payloadSize() {
    return requireNonNull(current).payloadSize;
  }

  /** Decodes up to this many of the next entries. None means the end. */
  public <T> List<T> take(int limit, BiFunction<Hash, ByteBuffer, T> decoder) {
    List<T> items = new ArrayList<>();
    while (items.size() < limit && next()) {
      items.add(decoder.apply(key(), payload()));
    }
    return items;
  }

  private interface Filler {
    void fill(ByteBuffer into, long at);
  }

  /** The first entry of one run that has not been passed. Its payload is read only on demand. */
  private static final class Head implements Comparable<Head> {
    private final int rank;
    private final ByteBuffer usual;
    private final Filler filler;
    private final long end;
    private ByteBuffer buffer;
    private long unread;
    private int payloadAt;
    private int payloadSize;
    private Hash key = Hash.ZERO;

    /** The start of the key, which decides nearly every comparison without a trip to memory. */
    private long high;

    Head(int rank, ByteBuffer buffer, Filler filler, Run run) {
      this.rank = rank;
      this.usual = buffer;
      this.buffer = buffer;
      this.filler = filler;
      this.unread = run.start();
      this.end = run.start() + run.length();
    }

    boolean advance() {
      payloadAt += payloadSize;
      payloadSize = 0;
      if (!ensure(Spill.HEADER)) {
        return false;
      }
      key = keyAt(payloadAt);
      high = key.high();
      payloadSize = buffer.getInt(payloadAt + Hash.BYTES);
      payloadAt += Spill.HEADER;
      return true;
    }

    boolean repeats() {
      return ensure(payloadSize + Spill.HEADER) && keyAt(payloadAt + payloadSize).equals(key);
    }

    ByteBuffer payload() {
      ensure(payloadSize);
      return buffer.position(payloadAt);
    }

    private Hash keyAt(int at) {
      return new Hash(buffer.getLong(at), buffer.getLong(at + Long.BYTES));
    }

    /** Gets this many bytes from the payload's start into the buffer, if the run has them. */
    private boolean ensure(int wanted) {
      int buffered = buffer.limit() - payloadAt;
      if (buffered >= wanted) {
        return true;
      }
      long from = unread - buffered;
      if (end - from < wanted) {
        return false;
      }
      buffer = wanted <= usual.capacity() ? usual : ByteBuffer.allocate(wanted);
      buffer.clear().limit((int) Math.min(buffer.capacity(), end - from));
      filler.fill(buffer, from);
      unread = from + buffer.limit();
      payloadAt = 0;
      return true;
    }

    @Override
    public int compareTo(Head other) {
      int order =
          high != other.high ? Long.compareUnsigned(high, other.high) : key.compareTo(other.key);
      return order != 0 ? order : Integer.compare(rank, other.rank);
    }
  }
}
