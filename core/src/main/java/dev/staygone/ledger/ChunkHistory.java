package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.util.Collection;
import java.util.Set;

/**
 * Remembers how a source's records were cut into chunks: with which settings, and which documents
 * still have the chunks of 0.1.0. Those keep them until their bytes change or someone asks, since
 * new chunks must be embedded.
 */
public sealed class ChunkHistory {
  private static final String OLD = "staygone_old_chunks where source = ?";

  private final SqlReader sql;
  final int source;

  ChunkHistory(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source().id();
  }

  /** The settings that the sinks' chunks have, or will have once the outbox is empty. */
  public String settings() {
    return sql.first(
            "select chunk_settings from staygone_source where id = ?", ResultRow::text, source)
        .orElseThrow();
  }

  public boolean anyOld() {
    return sql.exists(OLD, source);
  }

  /** How many live records have old chunks. */
  public long countOld() {
    return sql.number(
        "select count(r.key) from staygone_old_chunks o "
            + sql.dialect()
                .lookUp(
                    "staygone_record",
                    "r",
                    "r.source = o.source and r.key = o.key and r.state = 'live'")
            + " where o.source = ?",
        source);
  }

  /** Those of these records that have old chunks. */
  public Set<Hash> oldAmong(Collection<Hash> keys) {
    return keys.isEmpty() || !anyOld()
        ? Set.of()
        : Set.copyOf(
            sql.listIn(
                "select key from " + OLD + " and key" + SqlReader.IN_LIST,
                ResultRow::hash,
                keys,
                source));
  }

  public static final class Writer extends ChunkHistory {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    /** These records get today's chunks whenever they are next delivered. */
    public void forgetOld(Collection<Hash> keys) {
      sql.updateEach(
          "delete from " + OLD + " and key = ?",
          oldAmong(keys),
          key -> SqlReader.values(source, key));
    }

    /** Queues the records that have old chunks for every store. */
    public void renewOld() {
      renew(
          " and exists (select 1 from staygone_old_chunks o where o.source = r.source and o.key = r.key)");
    }

    /** Queues every live record for every store. */
    public void renewAll(String settings) {
      renew("");
      sql.update("update staygone_source set chunk_settings = ? where id = ?", settings, source);
    }

    /** A key that is queued already gets a new fence, since its old chunks may be on their way. */
    private void renew(String condition) {
      sql.update(
          """
          insert into staygone_outbox as queued (sink, source, key, fence, urgent, queued_at)
          select k.id, r.source, r.key, ?, 0, ? from staygone_sink k, staygone_record r
          where k.retired = 0 and r.source = ? and r.state = 'live'%s
          on conflict (sink, source, key) do update
          set fence = excluded.fence, due_at = case when queued.due_at = ? then queued.due_at else 0 end"""
              .formatted(condition),
          tx.nextSequence(),
          tx.now(),
          source,
          Outbox.DISCARDED);
      sql.update("delete from " + OLD, source);
    }
  }
}
