package dev.staygone.ledger;

import dev.staygone.gate.Reason;
import dev.staygone.spi.Hash;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes that wait for a person: for each record, its newest write and its newest deletion. */
public final class Holds {
  private static final String COLUMNS =
      "slot, key, deletion, id, at, since, actor, reason, generation, digest, parent";
  private static final String SELECT = "select " + COLUMNS + " from staygone_hold where ";

  private final Sql sql;
  private final SourceLedger source;

  Holds(Sql sql, SourceLedger source) {
    this.sql = sql;
    this.source = source;
  }

  /**
   * A held change. Another picture gets another number, so a decision never hits an unseen one.
   *
   * @param at when this change came
   * @param since when the first came of those whose place it has taken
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
      @Nullable Hash parent) {}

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

  /** When the deletion that has waited longest for a person was held. */
  public Optional<Instant> oldestDeletion() {
    return sql.first(
        "select since from staygone_hold where slot between ? and ? and deletion = 1 order by since limit 1",
        Row::time,
        source.slot(0),
        source.lastSlot());
  }

  /** Those of these keys that have a hold. */
  List<Hash> among(Collection<Hash> keys) {
    return sql.listIn("select key from staygone_hold where key" + Sql.IN_LIST, Row::hash, keys);
  }

  boolean any() {
    return !page(0, 1).isEmpty();
  }

  /** The picture that a held write brought. */
  public Sealed pictureOf(Hold hold) {
    return sql.first(
            "select body, readers from staygone_hold where slot = ?",
            row ->
                new Sealed(
                    row.bytes(), PictureCodec.decodeReaders(row.bytesOrNull()), hold.digest()),
            source.slot(hold.number()))
        .orElseThrow();
  }

  void add(Hold hold, @Nullable Sealed picture) {
    sql.update(
        "insert into staygone_hold ("
            + COLUMNS
            + ", readers, body) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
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
        picture == null ? null : PictureCodec.encode(picture.readers()),
        picture == null ? null : picture.body());
  }

  void remove(Hold hold) {
    if (hold.deletion()) {
      new Waits(sql, source)
          .add(
              hold.number(),
              new Waits.Wait(hold.since(), source.ledger().now(), BreachCause.HELD_DELETION));
    }
    if (hold.reason() == Reason.ERASED_SUBJECT) {
      new Tables(sql, source).subjectKeys().forgetHeld(hold.key());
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

  boolean wasDismissed(Hash key, Hash digest) {
    return sql.exists("staygone_dismissed where key = ? and digest = ?", key, digest);
  }

  private Hold read(Row row) throws SQLException {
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
        row.hashOrNull());
  }
}
