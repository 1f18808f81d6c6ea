package dev.staygone.sources.postgres;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * An open replication stream. The driver's own is not used, since it hides the keepalives that say
 * how far the server has read.
 *
 * <p>It stays open between reads, because a new stream makes the server decode old WAL again. Only
 * one connection can hold a slot, so an idle stream closes itself to let another process read.
 */
final class WalStream implements AutoCloseable {
  private static final Duration LINGER = Duration.ofSeconds(2);
  private static final Duration TICK = Duration.ofMillis(250);
  private static final int STATUS_BYTES = 34;

  private final Connection connection;
  private final CopyDual copy;
  private final ReentrantLock socketLock = new ReentrantLock();
  private volatile long acknowledged;
  private volatile boolean closed;
  private boolean inUse = true;
  private long idleSince;

  /** What the server sends. */
  sealed interface Message {}

  /** One message of pgoutput. */
  record Data(ByteBuffer body) implements Message {}

  /**
   * Everything that committed before this LSN has been sent. It arrives when the server catches up.
   */
  record Keepalive(long lsn) implements Message {}

  private WalStream(Connection connection, CopyDual copy, long acknowledged) {
    this.connection = connection;
    this.copy = copy;
    this.acknowledged = acknowledged;
  }

  /** The ledger must have committed the position. The new stream starts out marked as in use. */
  static WalStream open(
      SourceDatabase database, ReplicationSlot slot, Publication publication, WalPosition from)
      throws SQLException {
    Connection connection = database.replication();
    try {
      String command =
          "START_REPLICATION SLOT %s LOGICAL %s (proto_version '1', publication_names '%s')"
              .formatted(slot.name(), from.lsnText(), publication.quoted().replace("'", "''"));
      WalStream stream =
          new WalStream(
              connection,
              connection.unwrap(PGConnection.class).getCopyAPI().copyDual(command),
              from.lsn());
      Thread keeper = new Thread(stream::keepAlive, "stream of " + slot.name());
      keeper.setDaemon(true);
      keeper.start();
      return stream;
    } catch (SQLException | RuntimeException e) {
      SourceDatabase.discard(connection);
      throw e;
    }
  }

  /** Marks the stream as in use. Returns false if it has closed. */
  synchronized boolean resume() {
    inUse = true;
    return !closed;
  }

  synchronized void markIdle() {
    inUse = false;
    idleSince = System.nanoTime();
  }

  /** Waits for the next message. */
  Message next() throws SQLException {
    socketLock.lock();
    try {
      byte[] bytes = copy.readFromCopy();
      if (bytes == null) {
        throw new SQLException("the server ended the replication stream", "08006");
      }
      ByteBuffer message = ByteBuffer.wrap(bytes);
      if (message.get() == 'w') {
        return new Data(message.position(1 + 3 * Long.BYTES));
      }
      if (message.get(1 + 2 * Long.BYTES) != 0) {
        sendStatus();
      }
      return new Keepalive(message.getLong());
    } finally {
      socketLock.unlock();
    }
  }

  /** Lets the server discard the WAL before this LSN. */
  void acknowledge(long lsn) throws SQLException {
    acknowledged = lsn;
    sendStatus();
  }

  private void sendStatus() throws SQLException {
    socketLock.lock();
    try {
      long lsn = acknowledged;
      ByteBuffer status =
          ByteBuffer.allocate(STATUS_BYTES).put((byte) 'r').putLong(lsn).putLong(lsn).putLong(lsn);
      copy.writeToCopy(status.array(), 0, STATUS_BYTES);
      copy.flushCopy();
    } finally {
      socketLock.unlock();
    }
  }

  /**
   * Sends status messages. The server drops a silent client, and a page of events can take long.
   */
  private void keepAlive() {
    try {
      while (!closeIfIdle()) {
        LockSupport.parkNanos(TICK.toNanos());
        if (socketLock.tryLock()) {
          try {
            sendStatus();
          } finally {
            socketLock.unlock();
          }
        }
      }
    } catch (SQLException broken) {
      close();
    }
  }

  private synchronized boolean closeIfIdle() {
    if (!inUse && System.nanoTime() - idleSince > LINGER.toNanos()) {
      close();
    }
    return closed;
  }

  @Override
  public void close() {
    closed = true;
    if (socketLock.tryLock()) {
      try {
        SourceDatabase.discard(connection);
      } finally {
        socketLock.unlock();
      }
      return;
    }
    try {
      // Unlike closing, this ends another thread's wait for a message.
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      SourceDatabase.discard(connection);
    }
  }
}
