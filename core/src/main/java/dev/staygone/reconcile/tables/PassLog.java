package dev.staygone.reconcile.tables;

import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceState;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How each reconciliation pass ended. It names no record. */
public sealed class PassLog {
  private static final String COLUMNS =
      "started, ended, ending, buckets, whole, listed, candidates, cap, deleted, pages, listing_millis, proves, delivered";
  private static final String MINE = " from staygone_pass where slot between ? and ? and ";

  private final SqlReader sql;
  final SourceLedger source;

  private PassLog(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  public static PassLog in(ReadTransaction tx) {
    return new PassLog(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /** The ways in which a pass ends. */
  public enum Ending {
    COMPLETE,
    INCOMPLETE,
    HALTED,
    /** A halted pass that an operator approved. */
    APPROVED,
    /** No listing: a trusted feed was read to its end. */
    FEED,
    /** No listing: some records were probed in rotation. It proves only the rotation's age. */
    ROTATION
  }

  /**
   * What a pass covered and found.
   *
   * @param whole whether it covered every bucket
   * @param candidates those that counted against the cap
   */
  public record Figures(
      int buckets,
      boolean whole,
      long listed,
      long candidates,
      long cap,
      long deleted,
      Effort effort) {
    public static final Figures NONE = new Figures(0, false, 0, 0, 0, 0, Effort.NONE);
  }

  /** The pages and the time that a listing took. */
  public record Effort(long pages, Duration time) {
    public static final Effort NONE = new Effort(0, Duration.ZERO);
  }

  /**
   * One pass.
   *
   * @param proves the time as of which it proves the whole source, if it does
   * @param delivered when its deletions were known to have reached every sink
   */
  public record Entry(
      Instant started,
      Instant ended,
      Ending ending,
      Figures figures,
      @Nullable Instant proves,
      @Nullable Instant delivered) {
    public boolean isPass() {
      return ending != Ending.FEED && ending != Ending.ROTATION;
    }

    /** Whether it is a feed read whose proof was withdrawn after a missed deletion. */
    public boolean isWithdrawn() {
      return ending == Ending.FEED && !started.equals(proves);
    }

    public Duration took() {
      return Duration.between(started, ended);
    }
  }

  /**
   * The newest pass, or the newest rotation, that proves something and whose deletions are
   * delivered.
   *
   * @param before when the oldest deletion that some sink still lacks was queued
   */
  public Optional<Entry> proof(boolean rotation, Instant before) {
    return newest(
        "proves is not null and ending <> 'feed' and ending "
            + (rotation ? "=" : "<>")
            + " ? and (delivered is not null or ended < ?)",
        Ending.ROTATION,
        before);
  }

  /** Like {@link #proof}, for the reads of a trusted feed. */
  public Optional<Entry> feedProof(Instant before) {
    return newest("ending = ? and (delivered is not null or ended < ?)", Ending.FEED, before);
  }

  public Optional<Entry> feedProofAt(Instant time) {
    return newest("ending = ? and delivered <= ?", Ending.FEED, time);
  }

  /** The sequence number at which a pass last completed or deleted something, or 0. */
  public long lastSettled() {
    long slot =
        sql.number(
            "select slot" + MINE + "(ending = ? or deleted > 0) order by slot desc limit 1",
            source.slot(0),
            source.lastSlot(),
            Ending.COMPLETE);
    return slot == 0 ? 0 : source.numberIn(slot);
  }

  public Optional<Entry> lastComplete() {
    return newest("ending = ?", Ending.COMPLETE);
  }

  public Optional<Entry> firstComplete() {
    return sql.first(
        "select " + COLUMNS + MINE + "ending = ? order by slot limit 1",
        PassLog::read,
        source.slot(0),
        source.lastSlot(),
        Ending.COMPLETE);
  }

  /** The newest proof that had been delivered by this time. */
  public Optional<Entry> proofAt(boolean rotation, Instant time) {
    return newest(
        "proves is not null and ending <> 'feed' and ending "
            + (rotation ? "=" : "<>")
            + " ? and delivered <= ?",
        Ending.ROTATION,
        time);
  }

  /** Whether a proof that ended before this time has yet to be marked as delivered. */
  public boolean awaitsMark(Instant before) {
    return newest("proves is not null and ended < ?", before)
        .filter(entry -> entry.delivered() == null)
        .isPresent();
  }

  Optional<Entry> newest(String condition, Object... values) {
    return sql.first(
        "select " + COLUMNS + MINE + condition + " order by slot desc limit 1",
        PassLog::read,
        Stream.concat(Stream.of(source.slot(0), source.lastSlot()), Stream.of(values)).toArray());
  }

  /** The passes that ended at or after this time, oldest first. */
  public List<Entry> since(Instant time) {
    List<Entry> entries = new ArrayList<>();
    // Backwards, so that the cost follows the period and not the length of the log.
    for (int limit = 64; ; limit *= 8) {
      entries.clear();
      entries.addAll(latest(limit));
      if (entries.size() < limit || entries.get(limit - 1).ended().isBefore(time)) {
        entries.removeIf(entry -> entry.ended().isBefore(time));
        Collections.reverse(entries);
        return entries;
      }
    }
  }

  /** Like {@link #latest}, without feed reads and rotations. */
  public List<Entry> latestListings(int limit) {
    return sql.list(
        "select " + COLUMNS + MINE + "ending not in (?, ?) order by slot desc limit ?",
        PassLog::read,
        source.slot(0),
        source.lastSlot(),
        Ending.FEED,
        Ending.ROTATION,
        limit);
  }

  /** Newest first. */
  public List<Entry> latest(int limit) {
    return sql.list(
        "select " + COLUMNS + MINE + "true order by slot desc limit ?",
        PassLog::read,
        source.slot(0),
        source.lastSlot(),
        limit);
  }

  private static Entry read(ResultRow row) throws SQLException {
    return new Entry(
        row.time(),
        row.time(),
        row.constant(Ending.class),
        new Figures(
            row.integer(),
            row.flag(),
            row.number(),
            row.number(),
            row.number(),
            row.number(),
            new Effort(row.number(), Duration.ofMillis(row.number()))),
        row.timeOrNull(),
        row.timeOrNull());
  }

  public static final class Writer extends PassLog {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    public void add(Pass pass, Ending ending, Figures figures, @Nullable Instant proves) {
      sql.update(
          "insert into staygone_pass (slot, "
              + COLUMNS
              + ") values (?"
              + ", ?".repeat(12)
              + ", null)",
          source.slot(tx.nextSequence()),
          Collections.min(List.of(pass.started(), tx.now())),
          tx.now(),
          ending,
          figures.buckets(),
          figures.whole(),
          figures.listed(),
          figures.candidates(),
          figures.cap(),
          figures.deleted(),
          figures.effort().pages(),
          figures.effort().time().toMillis(),
          proves);
    }

    /**
     * Records a read of a trusted feed, and thins earlier reads out to about one per {@code grain}.
     */
    public void addFeedProof(Instant began, Duration grain) {
      List<Entry> last = latest(3);
      if (last.size() == 3
          && last.stream()
              .allMatch(entry -> entry.ending() == Ending.FEED && entry.delivered() != null)
          && last.get(0).started().isBefore(last.get(2).started().plus(grain))) {
        sql.update(
            "delete from staygone_pass where slot = (select slot"
                + MINE
                + "true order by slot desc limit 1 offset 1)",
            source.slot(0),
            source.lastSlot());
      }
      add(new Pass(0, began, began), Ending.FEED, Figures.NONE, began);
    }

    /**
     * Moves the feed's proofs back to the last pass before a missed deletion was found, since that
     * deletion may have happened at any time after that pass.
     */
    public void withdrawFeedProofs(long found) {
      Instant proven =
          newest(
                  "proves is not null and ending not in (?, ?) and slot < ?",
                  Ending.FEED,
                  Ending.ROTATION,
                  source.slot(found))
              .map(Entry::proves)
              .orElseGet(() -> SourceState.read(sql, source).addedAt());
      sql.update(
          "update staygone_pass set proves = ? where slot between ? and ? and ending = ? and proves > ?",
          proven,
          source.slot(0),
          source.lastSlot(),
          Ending.FEED,
          proven);
    }

    public void markDelivered(Instant before) {
      long marked =
          sql.number(
              "select slot" + MINE + "delivered is not null order by slot desc limit 1",
              source.slot(0),
              source.lastSlot());
      sql.update(
          "update staygone_pass set delivered = ? where slot > ? and slot <= ? and proves is not null and ended < ?",
          tx.now(),
          Math.max(marked, source.slot(0)),
          source.lastSlot(),
          before);
    }
  }
}
