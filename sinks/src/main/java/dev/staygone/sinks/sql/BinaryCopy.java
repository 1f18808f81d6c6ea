package dev.staygone.sinks.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.core.Oid;

/** Sends rows in the binary format of {@code COPY}, where each value follows its length. */
final class BinaryCopy {
  private static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', -1, '\r', '\n', 0};

  private final CopyIn copy;
  private ByteBuffer buffer = ByteBuffer.allocate(64 << 10);

  private BinaryCopy(CopyIn copy) {
    this.copy = copy;
    // No flags, and no extension of the header.
    buffer.put(SIGNATURE).putInt(0).putInt(0);
  }

  interface Rows {
    void addTo(BinaryCopy rows) throws SQLException;
  }

  static void into(Connection connection, SqlFragment tableAndColumns, Rows rows)
      throws SQLException {
    String statement = SqlFragment.of("copy %s from stdin (format binary)", tableAndColumns).text();
    CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(statement);
    try {
      BinaryCopy out = new BinaryCopy(copy);
      rows.addTo(out);
      out.end();
    } catch (RuntimeException e) {
      // A rollback would wait for the copy for ever.
      copy.cancelCopy();
      throw e;
    }
  }

  void beginRow(int columns) throws SQLException {
    room(Short.BYTES).putShort((short) columns);
  }

  void integer(int number) throws SQLException {
    value(Integer.BYTES).putInt(number);
  }

  void bigint(long number) throws SQLException {
    value(Long.BYTES).putLong(number);
  }

  /** PostgreSQL's text cannot hold a NUL. */
  void text(String text) throws SQLException {
    byte[] bytes = text.replace('\0', '\uFFFD').getBytes(UTF_8);
    value(bytes.length).put(bytes);
  }

  void absent() throws SQLException {
    room(Integer.BYTES).putInt(-1);
  }

  /** PostgreSQL's binary JSON travels as its text, after the number of the format. */
  void json(@Nullable String json) throws SQLException {
    if (json == null) {
      absent();
    } else {
      text('\1' + json);
    }
  }

  void texts(@Nullable List<String> texts) throws SQLException {
    if (texts == null) {
      absent();
      return;
    }
    List<byte[]> items =
        texts.stream().map(text -> text.replace('\0', '\uFFFD').getBytes(UTF_8)).toList();
    int length = items.stream().mapToInt(item -> Integer.BYTES + item.length).sum();
    ByteBuffer array = value(5 * Integer.BYTES + length);
    // One dimension, no nulls, the items' type, their count and the first index.
    array.putInt(1).putInt(0).putInt(Oid.TEXT).putInt(items.size()).putInt(1);
    items.forEach(item -> array.putInt(item.length).put(item));
  }

  void vector(float[] parts) throws SQLException {
    ByteBuffer vector = value(2 * Short.BYTES + parts.length * Float.BYTES);
    vector.putShort((short) parts.length).putShort((short) 0);
    for (float part : parts) {
      vector.putFloat(part);
    }
  }

  private void end() throws SQLException {
    beginRow(-1);
    send();
    copy.endCopy();
  }

  private ByteBuffer value(int length) throws SQLException {
    return room(Integer.BYTES + length).putInt(length);
  }

  private ByteBuffer room(int length) throws SQLException {
    if (buffer.remaining() < length) {
      send();
      if (buffer.capacity() < length) {
        buffer = ByteBuffer.allocate(length);
      }
    }
    return buffer;
  }

  private void send() throws SQLException {
    copy.writeToCopy(buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}
