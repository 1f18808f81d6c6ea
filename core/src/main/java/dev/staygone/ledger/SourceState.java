package dev.staygone.ledger;

import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A source's own row: its counter, cursor and pause. Updating it is what locks the source. */
public final class SourceState {
  private static final String COLUMNS =
      "counter, live, latest_pass, change_cursor, paused_for, paused_at, resumed, open_holds, hold_growth, backwards";

  long counter;
  long live;
  long latestPass;
  @Nullable String cursor;
  @Nullable Pause pause;
  long resumed;
  long openHolds;
  int holdGrowth;
  int backwards;

  private SourceState(Row row) throws SQLException {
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
  }

  static SourceState read(Sql sql, int source) {
    return sql.first(
            "select " + COLUMNS + " from staygone_source where id = ?", SourceState::new, source)
        .orElseThrow();
  }

  static SourceState lock(Sql sql, int source) {
    return sql.first(
            "update staygone_source set counter = counter where id = ? returning " + COLUMNS,
            SourceState::new,
            source)
        .orElseThrow();
  }

  void save(Sql sql, int source) {
    sql.update(
        "update staygone_source set ("
            + COLUMNS
            + ") = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) where id = ?",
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
        source);
  }

  public long counter() {
    return counter;
  }

  public long live() {
    return live;
  }

  public @Nullable String cursor() {
    return cursor;
  }

  public Optional<Pause> pause() {
    return Optional.ofNullable(pause);
  }
}
