package dev.staygone.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The responses to batches that came with an idempotency key, kept for a day. */
public sealed class IdempotencyKeys {
  public static final Duration KEPT = Duration.ofHours(24);

  private final SqlReader sql;
  final SourceLedger source;

  private IdempotencyKeys(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  public static IdempotencyKeys in(ReadTransaction tx) {
    return new IdempotencyKeys(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /** A response, and the digest of its request. */
  public record StoredResponse(Hash digest, String answer) {}

  public Optional<StoredResponse> find(Hash key, Instant now) {
    return sql.first(
        "select digest, answer from staygone_request where source = ? and key = ? and at > ?",
        row -> new StoredResponse(row.hash(), new String(row.bytes(), UTF_8)),
        source.id(),
        key,
        now.minus(KEPT));
  }

  public static final class Writer extends IdempotencyKeys {
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.sql = tx.sql();
    }

    public void add(Hash key, StoredResponse response, Instant now) {
      expire(now);
      sql.update(
          "insert into staygone_request (source, key, digest, at, answer) values (?, ?, ?, ?, ?)",
          source.id(),
          key,
          response.digest(),
          now,
          response.answer().getBytes(UTF_8));
    }

    public void expire(Instant now) {
      sql.update(
          "delete from staygone_request where source = ? and at <= ?",
          source.id(),
          now.minus(KEPT));
    }
  }
}
