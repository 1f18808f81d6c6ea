package dev.staygone.storage.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Hash;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One row of a result. Each call reads the next column. */
public final class ResultRow {
  private final ResultSet results;
  private int column;

  public ResultRow(ResultSet results) {
    this.results = results;
  }

  public long number() throws SQLException {
    return results.getLong(++column);
  }

  public @Nullable Long numberOrNull() throws SQLException {
    long number = number();
    return number == 0 && results.wasNull() ? null : number;
  }

  public int integer() throws SQLException {
    return results.getInt(++column);
  }

  public boolean flag() throws SQLException {
    return integer() != 0;
  }

  public String text() throws SQLException {
    return requireNonNull(textOrNull());
  }

  public @Nullable String textOrNull() throws SQLException {
    // SQLite's driver takes three times as long over a string as over its bytes.
    byte[] text = bytesOrNull();
    return text == null ? null : new String(text, UTF_8);
  }

  public byte @Nullable [] bytesOrNull() throws SQLException {
    return results.getBytes(++column);
  }

  /** Returns no bytes for null. */
  public byte[] bytes() throws SQLException {
    byte[] bytes = bytesOrNull();
    return bytes == null ? new byte[0] : bytes;
  }

  public Hash hash() throws SQLException {
    return Hash.of(bytes());
  }

  public @Nullable Hash hashOrNull() throws SQLException {
    byte[] bytes = bytesOrNull();
    return bytes == null ? null : Hash.of(bytes);
  }

  public Instant time() throws SQLException {
    return Instant.ofEpochMilli(number());
  }

  public @Nullable Instant timeOrNull() throws SQLException {
    Long millis = numberOrNull();
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }

  public <E extends Enum<E>> E constant(Class<E> type) throws SQLException {
    return requireNonNull(constantOrNull(type));
  }

  public <E extends Enum<E>> @Nullable E constantOrNull(Class<E> type) throws SQLException {
    String name = textOrNull();
    return name == null ? null : Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
  }
}
