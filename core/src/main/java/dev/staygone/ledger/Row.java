package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Hash;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One row of a result. Each call reads the next column. */
final class Row {
  private final ResultSet results;
  private int column;

  Row(ResultSet results) {
    this.results = results;
  }

  long number() throws SQLException {
    return results.getLong(++column);
  }

  @Nullable Long numberOrNull() throws SQLException {
    long number = number();
    return number == 0 && results.wasNull() ? null : number;
  }

  int integer() throws SQLException {
    return results.getInt(++column);
  }

  boolean flag() throws SQLException {
    return integer() != 0;
  }

  String text() throws SQLException {
    return requireNonNull(textOrNull());
  }

  @Nullable String textOrNull() throws SQLException {
    // SQLite's driver takes three times as long over a string as over its bytes.
    byte[] text = bytesOrNull();
    return text == null ? null : new String(text, UTF_8);
  }

  byte @Nullable [] bytesOrNull() throws SQLException {
    return results.getBytes(++column);
  }

  /** Is empty for null. */
  byte[] bytes() throws SQLException {
    byte[] bytes = bytesOrNull();
    return bytes == null ? new byte[0] : bytes;
  }

  Hash hash() throws SQLException {
    return Hash.of(bytes());
  }

  @Nullable Hash hashOrNull() throws SQLException {
    byte[] bytes = bytesOrNull();
    return bytes == null ? null : Hash.of(bytes);
  }

  Instant time() throws SQLException {
    return Instant.ofEpochMilli(number());
  }

  @Nullable Instant timeOrNull() throws SQLException {
    Long millis = numberOrNull();
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }

  <E extends Enum<E>> E constant(Class<E> type) throws SQLException {
    return requireNonNull(constantOrNull(type));
  }

  <E extends Enum<E>> @Nullable E constantOrNull(Class<E> type) throws SQLException {
    String name = textOrNull();
    return name == null ? null : Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
  }
}
