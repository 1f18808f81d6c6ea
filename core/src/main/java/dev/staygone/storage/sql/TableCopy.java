package dev.staygone.storage.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.storage.SipHash;
import dev.staygone.work.Progress;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies one table to PostgreSQL and reads it back, in bounded memory. */
public final class TableCopy {
  private static final int ROWS = 2000;
  private static final int BYTES = 4 << 20;
  private static final SipHash HASHER = new SipHash(new byte[Hash.BYTES]);

  private final String table;
  private final Progress.Task progress;
  private int largestRow = 1;

  public TableCopy(String table, Progress.Task progress) {
    this.table = table;
    this.progress = progress;
  }

  /** A table's rows in any order: their count, and the sum of their hashes. */
  private record Checksum(long rows, long high, long low) {
    Checksum plus(Hash row) {
      return new Checksum(rows + 1, high + row.high(), low + row.low());
    }
  }

  /** Returns the number of rows, or throws if any came back different. */
  public long copy(Connection from, Connection to) {
    try (Statement reading = from.createStatement();
        Statement checking = to.createStatement();
        SqlWriter target = new SqlWriter(to, Dialect.POSTGRESQL);
        ResultSet rows = reading.executeQuery("select * from " + table)) {
      List<String> names = new ArrayList<>();
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        names.add(rows.getMetaData().getColumnName(i));
      }
      String columns = String.join(", ", names);
      String into = table + " (" + columns + ")";
      target.update("truncate " + table);
      Checksum sent = scan(rows, page -> BulkInsert.run(target, into, "", page, row -> row));

      // The driver reads a result in parts only when it believes itself to be in a transaction.
      to.setAutoCommit(false);
      checking.setFetchSize(Math.max(1, Math.min(ROWS, BYTES / largestRow)));
      try (ResultSet copied = checking.executeQuery("select " + columns + " from " + table)) {
        if (!scan(copied, page -> {}).equals(sent)) {
          throw Problem.failed(
              "The copy of "
                  + table
                  + " differs from the original, so it was undone and the old ledger stays in use.",
              "Check the new database for triggers or rules on that table, then copy again.");
        }
      }
      return sent.rows();
    } catch (SQLException e) {
      throw SqlReader.failure(e);
    }
  }

  private Checksum scan(ResultSet rows, Consumer<List<@Nullable Object[]>> pages)
      throws SQLException {
    int width = rows.getMetaData().getColumnCount();
    Checksum checksum = new Checksum(0, 0, 0);
    for (boolean more = rows.next(); more; ) {
      if (Thread.currentThread().isInterrupted()) {
        throw Problem.interrupted();
      }
      List<@Nullable Object[]> page = new ArrayList<>();
      for (long bytes = 0; more && page.size() < ROWS && bytes < BYTES; more = rows.next()) {
        @Nullable Object[] row = new @Nullable Object[width];
        ByteBuffer hashes = ByteBuffer.allocate(width * Hash.BYTES);
        int size = 0;
        for (int i = 0; i < width; i++) {
          Object value = rows.getObject(i + 1);
          row[i] = value instanceof Number number ? (Object) number.longValue() : value;
          byte[] stored = value instanceof byte[] raw ? raw : String.valueOf(value).getBytes(UTF_8);
          hashes.put((value == null ? Hash.ZERO : HASHER.hash(stored)).bytes());
          size += stored.length;
        }
        checksum = checksum.plus(HASHER.hash(hashes.array()));
        largestRow = Math.max(largestRow, size);
        bytes += size;
        page.add(row);
      }
      pages.accept(page);
      progress.advance(page.size());
    }
    return checksum;
  }
}
