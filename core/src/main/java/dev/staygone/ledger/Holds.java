package dev.staygone.ledger;

import dev.staygone.gate.Reason;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Changes that wait for review. Each record has at most one held write and one held deletion, the
 * newest of each.
 */
public sealed class Holds {
  private static final String COLUMNS =
      "slot, key, deletion, id, at, since, actor, reason, generation, digest, parent, guarded";
  private static final String SELECT = "select " + COLUMNS + " from staygone_hold where ";

  private final SqlReader sql;
  final SourceLedger source;

  Holds(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  /**
   * A held change. A newer change gets a new number, so an operator never decides on one that they
   * have not seen.
   *
   * @param at when this change arrived
   * @param since when the first of the changes that it replaced arrived
   * @param guarded whether it is a copy of a row that a guard holds, which alone can decide it
   */
  public record Hold(
      long number,
      Hash key,
      boolean deletion,
      String id,
      Instant at,
      Instant since,
      String actor,
      Reason reason,
      @Nullable Long generation,
      Hash digest,
      @Nullable Hash parent,
      boolean guarded) {}

  public Optional<Hold> find(long number) {
    return sql.first(SELECT + "slot = ?", this::read, source.slot(number));
  }

  public List<Hold> of(Hash key) {
    return sql.list(SELECT + "key = ? order by slot", this::read, key);
  }

  public List<Hold> page(long afterNumber, int limit) {
    return sql.list(
        SELECT + "slot > ? and slot <= ? order by slot limit ?",
        this::read,
        source.slot(afterNumber),
        source.lastSlot(),
        limit);
  }

  public long count() {
    return sql.number(
        "select count(*) from staygone_hold where slot between ? and ?",
        source.slot(0),
        source.lastSlot());
  }

  /** How many of them a guard holds. */
  public long countGuarded() {
    return sql.number(
        "select count(*) from staygone_hold where slot between ? and ? and guarded = 1",
        source.slot(0),
        source.lastSlot());
  }

  /** When the oldest deletion that still waits for review was held. */
  public Optional<Instant> oldestDeletion() {
    return sql.first(
        "select since from staygone_hold where slot between ? and ? and deletion = 1 order by since limit 1",
        ResultRow::time,
        source.slot(0),
        source.lastSlot());
  }

  /** Those of these keys that have a hold. */
  List<Hash> among(Collection<Hash> keys) {
    return sql.listIn(
        "select key from staygone_hold where key" + SqlReader.IN_LIST, ResultRow::hash, keys);
  }

  boolean any() {
    return !page(0, 1).isEmpty();
  }

  /** The content of a held write. */
  public EncodedContent contentOf(Hold hold) {
    return sql.first(
            "select body, readers from staygone_hold where slot = ?",
            row ->
                new EncodedContent(
                    row.bytes(), ContentCodec.decodeReaders(row.bytesOrNull()), hold.digest()),
            source.slot(hold.number()))
        .orElseThrow();
  }

  boolean wasDismissed(Hash key, Hash digest) {
    return sql.exists("staygone_dismissed where key = ? and digest = ?", key, digest);
  }

  private Hold read(ResultRow row) throws SQLException {
    return new Hold(
        source.numberIn(row.number()),
        row.hash(),
        row.flag(),
        row.text(),
        row.time(),
        row.time(),
        row.text(),
        row.constant(Reason.class),
        row.numberOrNull(),
        row.hash(),
        row.hashOrNull(),
        row.flag());
  }

  public static final class Writer extends Holds {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    void add(Hold hold, @Nullable EncodedContent content) {
      sql.update(
          "insert into staygone_hold ("
              + COLUMNS
              + ", readers, body) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          source.slot(hold.number()),
          hold.key(),
          hold.deletion(),
          hold.id(),
          hold.at(),
          hold.since(),
          hold.actor(),
          hold.reason(),
          hold.generation(),
          hold.digest(),
          hold.parent(),
          hold.guarded(),
          content == null ? null : ContentCodec.encode(content.readers()),
          content == null ? null : content.bytes());
    }

    void remove(Hold hold) {
      if (hold.deletion()) {
        tx.proofDelays()
            .add(
                hold.number(),
                new ProofDelays.Delay(
                    hold.since(), source.ledger().now(), BreachCause.HELD_DELETION));
      }
      if (hold.reason() == Reason.ERASED_SUBJECT) {
        tx.subjectKeys().forgetHeld(hold.key());
      }
      sql.update("delete from staygone_hold where slot = ?", source.slot(hold.number()));
    }

    void dismiss(Hold hold) {
      remove(hold);
      sql.update(
          "insert into staygone_dismissed (key, digest) values (?, ?) on conflict do nothing",
          hold.key(),
          hold.digest());
    }
  }
}
