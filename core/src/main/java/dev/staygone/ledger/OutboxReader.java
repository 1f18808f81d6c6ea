package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.storage.sql.Dialect;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads outbox items together with their records, and with the content where that is small. */
public final class OutboxReader {
  private static final int LARGEST_SMALL = 8 << 10;

  private static final String DUE =
      """
      select key, fence, attempts, due_at, failure, queued_at from staygone_outbox
      where sink = ? and source = ? and urgent = 0 and due_at <= ?""";

  private final SqlReader sql;
  private final SourceLedger source;

  OutboxReader(SqlReader sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /** An item, with its record if that is live. */
  public record Entry(Outbox.Item item, @Nullable Live record) {}

  /**
   * What delivery needs of a live record.
   *
   * @param small its content, or null if that is large and must be loaded by revision
   */
  public record Live(
      String id, long revision, Readers readers, long bytes, @Nullable RecordContent small) {}

  /** What is due and not urgent, in key order. */
  public List<Entry> due(int sink, Instant now, Hash after, int limit) {
    return select(DUE + " and key > ?", "key", sink, source.id(), now, after, limit);
  }

  /** What is due with a fence between these two, newest first. It reads the whole backlog. */
  public List<Entry> newest(int sink, Instant now, long after, long before, int limit) {
    return select(
        DUE + " and fence > ? and fence < ?",
        "fence desc",
        sink,
        source.id(),
        now,
        after,
        before,
        limit);
  }

  /** The live records in key order, as if all were queued. */
  public List<Entry> everything(Hash after, int limit) {
    return select(
        """
        select key, 0 as fence, 0 as attempts, 0 as due_at, null as failure, 0 as queued_at
        from staygone_record where source = ? and state = 'live' and key > ?""",
        "key",
        source.id(),
        after,
        limit);
  }

  /** The live ones among these records in key order, as if they were queued. */
  public List<Entry> among(List<Hash> keys) {
    return keys.isEmpty()
        ? List.of()
        : select(
            """
      select key, 0 as fence, 0 as attempts, 0 as due_at, null as failure, 0 as queued_at
      from staygone_record where source = ? and state = 'live' and key in (?%s)"""
                .formatted(",?".repeat(keys.size() - 1)),
            "key",
            Stream.of(List.of(source.id()), keys, List.of(keys.size()))
                .flatMap(List::stream)
                .toArray());
  }

  private List<Entry> select(String items, String order, Object... values) {
    List<Object> all = new ArrayList<>(List.of(values));
    all.addAll(List.of(source.id(), source.slot(0)));
    Dialect dialect = sql.dialect();
    return sql.list(
        """
        select o.*, r.revision, r.id, r.readers,
          case when p.blob is null and length(p.body) < %d then p.body end,
          length(p.body) + p.blob_bytes
        from (%s order by %s limit ?) o %s %s order by o.%s"""
            .formatted(
                LARGEST_SMALL,
                items,
                order,
                dialect.lookUp(
                    "staygone_record", "r", "r.source = ? and r.key = o.key and r.state = 'live'"),
                dialect.lookUp("staygone_picture", "p", "p.slot = ? + r.revision"),
                order),
        row -> new Entry(Outbox.read(row), live(row)),
        all.toArray());
  }

  private static @Nullable Live live(ResultRow row) throws SQLException {
    Long revision = row.numberOrNull();
    if (revision == null) {
      return null;
    }
    String id = row.text();
    Readers readers = ContentCodec.decodeReaders(row.bytesOrNull());
    byte[] body = row.bytes();
    return body.length > 0 || revision == 0
        ? new Live(id, revision, readers, body.length, ContentCodec.decode(body))
        : new Live(id, revision, readers, row.number(), null);
  }
}
