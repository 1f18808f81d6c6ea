package dev.staygone.audit.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The records whose rows in an adopted store look wrong, and may not be removed yet. */
public sealed class DelayedRemovals {
  private static final String OF_STORE = "staygone_delayed where source = ? and store = ?";

  private final SqlReader sql;
  final int source;

  private DelayedRemovals(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source().id();
  }

  public static DelayedRemovals in(ReadTransaction tx) {
    return new DelayedRemovals(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /** When the rows with this digest were first seen to be wrong. */
  public Optional<Instant> since(int store, Hash key, Hash digest) {
    return sql.first(
        "select since from " + OF_STORE + " and key = ? and digest = ?",
        ResultRow::time,
        source,
        store,
        key,
        digest);
  }

  /** How many the latest run left waiting. */
  public long count(int store) {
    return sql.number("select count(*) from " + OF_STORE + " and waiting = 1", source, store);
  }

  /** Whether any was first seen after one time, and no later than the other. */
  public boolean anySeenBetween(int store, Instant after, Instant until) {
    return sql.exists(OF_STORE + " and since > ? and since <= ?", source, store, after, until);
  }

  /** Holds a proof back to the one from before each record was first seen to be wrong. */
  public Optional<Instant> limit(int store, Instant proof) {
    if (sql.exists(OF_STORE + " and proven is null", source, store)) {
      return Optional.empty();
    }
    return sql.first(
            "select proven from " + OF_STORE + " and proven < ? order by proven limit 1",
            ResultRow::time,
            source,
            store,
            proof)
        .or(() -> Optional.of(proof));
  }

  public static final class Writer extends DelayedRemovals {
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
    }

    /** A record that is there already keeps its proof. */
    public void put(int store, Hash key, Hash digest, Instant since, @Nullable Instant proven) {
      sql.update(
          "insert into staygone_delayed (source, key, store, digest, since, proven, waiting) values (?, ?, ?, ?, ?, ?, 1) on conflict (source, key, store) do update set digest = excluded.digest, since = excluded.since, waiting = 1",
          source,
          key,
          store,
          digest,
          since,
          proven);
    }

    /** Begins a run, which must put each record again for it to count as waiting. */
    public void beginRun(int store) {
      sql.update(
          "update staygone_delayed set waiting = 0 where source = ? and store = ?", source, store);
    }

    /** After a complete run, drops the records that it removed or found mended. */
    public void dropSettled(int store) {
      sql.update("delete from " + OF_STORE + " and waiting = 0", source, store);
    }

    void clear(int store) {
      sql.update("delete from " + OF_STORE, source, store);
    }

    void erase(List<Hash> keys) {
      sql.updateIn(
          "delete from staygone_delayed where source = ? and key" + SqlReader.IN_LIST,
          keys,
          source);
    }
  }
}
