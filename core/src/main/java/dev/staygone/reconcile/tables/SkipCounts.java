package dev.staygone.reconcile.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.SkipReason;
import dev.staygone.storage.sql.SqlReader;
import java.util.EnumMap;
import java.util.Map;

/** How many entries each bucket's last listing skipped, by reason. */
public final class SkipCounts {
  private SkipCounts() {}

  /** The sums over the source's buckets. */
  public static Map<SkipReason, Long> of(ReadTransaction tx) {
    return read(tx, "bucket in (select id from staygone_bucket b where b.source = s.source)");
  }

  public static Map<SkipReason, Long> of(ReadTransaction tx, int bucket) {
    return read(tx, "bucket = " + bucket);
  }

  public static void set(WriteTransaction tx, int bucket, Map<SkipReason, Long> counts) {
    int source = tx.source().id();
    tx.sql().update("delete from staygone_skipped where source = ? and bucket = ?", source, bucket);
    tx.sql()
        .updateEach(
            "insert into staygone_skipped (source, bucket, reason, entries) values (?, ?, ?, ?)",
            counts.entrySet(),
            count -> SqlReader.values(source, bucket, count.getKey(), count.getValue()));
  }

  private static Map<SkipReason, Long> read(ReadTransaction tx, String buckets) {
    Map<SkipReason, Long> counts = new EnumMap<>(SkipReason.class);
    tx.sql()
        .list(
            "select reason, entries from staygone_skipped s where source = ? and " + buckets,
            row -> Map.entry(row.constant(SkipReason.class), row.number()),
            tx.source().id())
        .forEach(count -> counts.merge(count.getKey(), count.getValue(), Long::sum));
    return counts;
  }
}
