package dev.staygone.sources.postgres;

import dev.staygone.spi.Feed;
import java.sql.SQLException;
import java.time.Duration;

/** An open stream, with how far it has been read and how much of that the ledger has committed. */
final class Subscription implements AutoCloseable {
  /**
   * WAL with no events for us is acknowledged only this often. The ledger may be on the same
   * server, where each checkpoint would create more WAL to read.
   */
  private static final Duration QUIET_CHECKPOINT = Duration.ofSeconds(10);

  private final WalStream stream;
  private final PgOutput decoder;
  private WalPosition committed;
  private long readTo;
  private long nextCheckpoint = System.nanoTime();

  Subscription(WalStream stream, SourceTable table, WalPosition from) {
    this.stream = stream;
    this.decoder = new PgOutput(table.idNames());
    this.committed = from;
    this.readTo = from.lsn();
  }

  /**
   * Returns whether the stream can continue from this position. It cannot if another process has
   * read the feed since.
   */
  boolean resumeAt(WalPosition position) {
    return stream.resume() && committed.equals(position);
  }

  /** Whether nothing, not even DDL, has been written since the last read. */
  boolean hasRead(long end) {
    return readTo >= end;
  }

  void drain(SourceConnection connection, TableHierarchy hierarchy, long end, Feed.Reader reader)
      throws SQLException {
    if (!hierarchy.shape().equals(committed.shape())) {
      reader.anything();
      commit(new WalPosition(committed.lsn(), committed.origin(), hierarchy.shape()), reader);
    }
    readTo =
        new StreamRead(connection, hierarchy.oids(), reader, readTo)
            .until(end, stream, decoder, lsn -> checkpoint(lsn, reader));
  }

  /** Checkpoints if that is due, and marks the stream as idle. */
  void endRead(Feed.Reader reader) throws SQLException {
    if (System.nanoTime() - nextCheckpoint >= 0) {
      checkpoint(readTo, reader);
    }
    stream.markIdle();
  }

  private void checkpoint(long lsn, Feed.Reader reader) throws SQLException {
    if (lsn > committed.lsn()) {
      commit(new WalPosition(lsn, committed.origin(), committed.shape()), reader);
    }
  }

  private void commit(WalPosition position, Feed.Reader reader) throws SQLException {
    reader.reached(position.text());
    committed = position;
    nextCheckpoint = System.nanoTime() + QUIET_CHECKPOINT.toNanos();
    // This must follow the ledger's commit, since the server never resends what was acknowledged.
    stream.acknowledge(position.lsn());
  }

  @Override
  public void close() {
    stream.close();
  }
}
