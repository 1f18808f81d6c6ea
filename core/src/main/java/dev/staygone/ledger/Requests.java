package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Hash;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The answers to batches that came with an idempotency key, kept for a day. */
public final class Requests {
  public static final Duration KEPT = Duration.ofHours(24);

  private final Sql sql;
  private final SourceLedger source;

  Requests(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /** An answer, and the digest of the request that it was for. */
  public record Answered(Hash digest, String answer) {}

  public Optional<Answered> find(Hash key, Instant now) {
    return sql.first(
        "select digest, answer from staygone_request where source = ? and key = ? and at > ?",
        row -> new Answered(row.hash(), new String(row.bytes(), UTF_8)),
        source.id(),
        key,
        now.minus(KEPT));
  }

  public void add(Hash key, Answered answered, Instant now) {
    expire(now);
    sql.update(
        "insert into staygone_request (source, key, digest, at, answer) values (?, ?, ?, ?, ?)",
        source.id(),
        key,
        answered.digest(),
        now,
        answered.answer().getBytes(UTF_8));
  }

  public void expire(Instant now) {
    sql.update(
        "delete from staygone_request where source = ? and at <= ?", source.id(), now.minus(KEPT));
  }
}
