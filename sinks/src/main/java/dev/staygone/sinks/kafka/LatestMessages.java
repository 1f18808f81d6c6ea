package dev.staygone.sinks.kafka;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.BiConsumer;

/**
 * Finds the last message of each key in a partition, which is what compaction will keep. One pass
 * notes the offsets in a temporary file and a second reads those messages, so memory stays bounded
 * and no ID reaches the disk.
 */
final class LatestMessages {
  private LatestMessages() {}

  /** Offers each key's last value, unless that is a tombstone. */
  static void values(TopicReader reader, int partition, BiConsumer<Hash, byte[]> values) {
    // With no name, SQLite spills to a file that it has already unlinked.
    try (Connection scratch = DriverManager.getConnection("jdbc:sqlite:");
        Statement statement = scratch.createStatement()) {
      statement.execute("pragma journal_mode = off");
      statement.execute("pragma cache_size = -16000");
      statement.execute("create table latest (key blob primary key, at integer) without rowid");
      scratch.setAutoCommit(false);
      noteOffsets(reader, partition, scratch);
      try (ResultSet offsets = statement.executeQuery("select at from latest order by at")) {
        long[] wanted = {-1};
        reader.read(
            partition,
            message -> {
              // Compaction may have taken a message since the first pass.
              while (wanted[0] < message.offset()) {
                wanted[0] = unchecked(() -> offsets.next() ? offsets.getLong(1) : Long.MAX_VALUE);
              }
              if (wanted[0] == message.offset() && message.value() != null) {
                values.accept(Messages.key(message.key()).orElseThrow(), message.value());
              }
              return true;
            });
      }
    } catch (SQLException e) {
      throw noRoom(e);
    }
  }

  private static void noteOffsets(TopicReader reader, int partition, Connection scratch)
      throws SQLException {
    try (PreparedStatement note = scratch.prepareStatement("replace into latest values (?, ?)")) {
      reader.read(
          partition,
          message -> {
            Messages.key(message.key())
                .ifPresent(
                    key ->
                        unchecked(
                            () -> {
                              note.setBytes(1, key.bytes());
                              note.setLong(2, message.offset());
                              return note.executeUpdate();
                            }));
            return true;
          });
    }
  }

  private interface Step {
    long run() throws SQLException;
  }

  private static long unchecked(Step step) {
    try {
      return step.run();
    } catch (SQLException e) {
      throw noRoom(e);
    }
  }

  private static Problem noRoom(SQLException cause) {
    return Problem.failed(
        "The audit of a Kafka topic could not use its temporary file.",
        "Free some space in the temporary folder, or name another in SQLITE_TMPDIR.",
        cause);
  }
}
