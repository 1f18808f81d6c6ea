package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A source's own row: its counter, cursor, pause and clock. Updating this row locks the source. */
public final class SourceState {
  private static final String COLUMNS =
      "counter, live, latest_pass, change_cursor, paused_for, paused_at, resumed, open_holds, hold_growth, backwards, seen_at, clock_tolerance, stepped_at, stepped, settings, export_older, added_at, names_readers, subject_field";

  long counter;
  long live;
  long latestPass;
  @Nullable String cursor;
  @Nullable Pause pause;
  long resumed;
  long openHolds;
  int holdGrowth;
  int backwards;
  Instant seenAt;
  Duration clockTolerance;
  @Nullable Instant steppedAt;
  long stepped;
  @Nullable Hash settings;
  @Nullable Instant olderExport;
  Instant addedAt;
  boolean namesReaders;
  @Nullable String subjectField;

  private SourceState(ResultRow row) throws SQLException {
    counter = row.number();
    live = row.number();
    latestPass = row.number();
    cursor = row.textOrNull();
    Pause.Condition condition = row.constantOrNull(Pause.Condition.class);
    Instant since = row.time();
    pause = condition == null ? null : new Pause(condition, since);
    resumed = row.number();
    openHolds = row.number();
    holdGrowth = row.integer();
    backwards = row.integer();
    seenAt = row.time();
    clockTolerance = Duration.ofMillis(row.number());
    steppedAt = row.timeOrNull();
    stepped = row.number();
    settings = row.hashOrNull();
    olderExport = row.timeOrNull();
    addedAt = row.time();
    namesReaders = row.flag();
    subjectField = row.textOrNull();
  }

  public static SourceState read(SqlReader sql, SourceLedger source) {
    return sql.first(
            "select " + COLUMNS + " from staygone_source where id = ? and name = ?",
            SourceState::new,
            source.id(),
            source.keyName())
        .orElseThrow(() -> new LedgerBehindJournal(source));
  }

  static SourceState lock(SqlWriter sql, SourceLedger source) {
    return sql.first(
            "update staygone_source set counter = counter where id = ? and name = ? returning "
                + COLUMNS,
            SourceState::new,
            source.id(),
            source.keyName())
        .orElseThrow(() -> new LedgerBehindJournal(source));
  }

  void save(SqlWriter sql, int source) {
    sql.update(
        "update staygone_source set (" + COLUMNS + ") = (?" + ", ?".repeat(18) + ") where id = ?",
        counter,
        live,
        latestPass,
        cursor,
        pause == null ? null : pause.condition(),
        pause == null ? null : pause.since(),
        resumed,
        openHolds,
        holdGrowth,
        backwards,
        seenAt,
        clockTolerance.toMillis(),
        steppedAt,
        stepped,
        settings,
        olderExport,
        addedAt,
        namesReaders,
        subjectField,
        source);
  }

  public long counter() {
    return counter;
  }

  /** The sequence number of the last resume, or 0. */
  public long resumed() {
    return resumed;
  }

  public Instant addedAt() {
    return addedAt;
  }

  /**
   * Whether any record has had readers, in a source where all should. A record without readers is
   * then closed to everyone.
   */
  public boolean namesReaders() {
    return namesReaders;
  }

  public long live() {
    return live;
  }

  public @Nullable String cursor() {
    return cursor;
  }

  /** Whether a stored time lies too far in the future to be ordinary clock skew. */
  boolean isAheadOf(Instant now) {
    return seenAt.isAfter(now.plus(clockTolerance));
  }

  /** Whether the clock has stepped back since this time, so that its age is unknown. */
  public boolean steppedSince(Instant time) {
    return steppedAt != null && time.isBefore(steppedAt);
  }

  /** The same for work that began at this sequence number. */
  public boolean steppedSince(long number) {
    return number <= stepped;
  }

  public Optional<Pause> pause() {
    return Optional.ofNullable(pause);
  }
}
