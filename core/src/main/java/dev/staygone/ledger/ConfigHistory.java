package dev.staygone.ledger;

import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Records each deletion window that a source has had, so that a later config cannot change a past
 * report. It also keeps what is needed once the source has left the config.
 */
public sealed class ConfigHistory {
  private static final Duration LEAST_TOLERANCE = Duration.ofSeconds(2);

  private final SqlReader sql;
  final SourceLedger source;

  ConfigHistory(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source();
  }

  /**
   * The window from one time on.
   *
   * @param window null if the source was retired
   * @param rotates whether the proof needed every record to be probed in rotation
   */
  public record Entry(Instant since, @Nullable Duration window, boolean rotates) {}

  /** Oldest first. */
  public List<Entry> all() {
    return sql.list(
        "select since, millis, rotates from staygone_window where slot between ? and ? order by slot",
        row -> {
          Instant since = row.time();
          Long millis = row.numberOrNull();
          return new Entry(since, millis == null ? null : Duration.ofMillis(millis), row.flag());
        },
        source.slot(0),
        source.lastSlot());
  }

  public Optional<Entry> latest() {
    return all().stream().reduce((earlier, later) -> later);
  }

  public boolean has(@Nullable Duration window, boolean rotates) {
    return latest()
        .filter(last -> Objects.equals(last.window(), window) && last.rotates() == rotates)
        .isPresent();
  }

  /** Since when the proof has needed probing in rotation without a break. */
  public Optional<Instant> rotatingSince() {
    Instant since = null;
    for (Entry entry : all()) {
      since = !entry.rotates() ? null : since != null ? since : entry.since();
    }
    return Optional.ofNullable(since);
  }

  /** Whether the last config that had the source needed probing in rotation. */
  public boolean rotatedLast() {
    return all().stream()
        .filter(entry -> entry.window() != null)
        .reduce((earlier, later) -> later)
        .filter(Entry::rotates)
        .isPresent();
  }

  /** When the source was first seen to have left the config, if it is not in it now. */
  public Optional<Instant> leftAt() {
    return sql.first(
        "select left_at from staygone_source where id = ? and left_at is not null",
        ResultRow::time,
        source.id());
  }

  /** How long the source's last config kept a deleted record's content. */
  public Optional<Duration> purgeAfter() {
    return sql.first(
        "select purge_after from staygone_source where id = ? and purge_after is not null",
        row -> Duration.ofMillis(row.number()),
        source.id());
  }

  /** Whether the source was in the last config that was used. */
  public boolean isConfigured() {
    return leftAt().isEmpty() && !has(null, false);
  }

  public static final class Writer extends ConfigHistory {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    public void add(@Nullable Duration window, boolean rotates) {
      sql.update(
          "insert into staygone_window (slot, since, millis, rotates) values (?, ?, ?, ?)",
          source.slot(tx.nextSequence()),
          tx.now(),
          window == null ? null : window.toMillis(),
          rotates);
      if (window != null) {
        tx.state().clockTolerance =
            Collections.max(List.of(LEAST_TOLERANCE, window.dividedBy(100)));
      }
    }

    public void setPurgeAfter(Duration time) {
      sql.update(
          "update staygone_source set purge_after = ? where id = ?", time.toMillis(), source.id());
    }

    public void setLeftAt(@Nullable Instant time) {
      sql.update("update staygone_source set left_at = ? where id = ?", time, source.id());
    }
  }
}
