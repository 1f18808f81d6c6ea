package dev.staygone.fleet;

import dev.staygone.ledger.Ledger;
import dev.staygone.spi.SharedRateLimit;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A rate limit that workers share through a PostgreSQL ledger. It uses the server's clock, so the
 * machines' clocks may differ.
 */
public final class LedgerRateLimit implements SharedRateLimit {
  public static final String TABLE = "staygone_pace";
  private static final String NOW = "(extract(epoch from statement_timestamp()) * 1000000)::bigint";

  /** Statements that waited for each other may be out of order by a little. */
  private static final String STEPPED_BACK = "p.seen > " + NOW + " + 2000000";

  private volatile @Nullable Ledger ledger;

  /**
   * Sources are created before the ledger is opened. Until this call, each process limits only
   * itself.
   */
  public void keepIn(Ledger opened) {
    ledger = opened;
  }

  @Override
  public Permit next(String source, Duration interval) {
    Ledger shared = ledger;
    if (shared == null) {
      return UNSHARED.next(source, interval);
    }
    long micros = interval.toNanos() / 1000 + 1;
    return write(
        shared,
        sql ->
            sql.first(
                    """
        insert into staygone_pace as p values (?, %1$s + ?, 0, %1$s)
                    on conflict (name) do update set
                      next_turn = case when %2$s then excluded.next_turn
                        when p.held_until > %1$s then p.next_turn
                        else greatest(p.next_turn, %1$s) + ? end,
                      held_until = case when %2$s then 0 else p.held_until end,
                      seen = excluded.seen
                    returning held_until - %1$s, next_turn - ? - %1$s"""
                        .formatted(NOW, STEPPED_BACK),
                    row -> {
                      long held = row.number();
                      return new Permit(
                          Duration.of(held > 0 ? held : row.number(), ChronoUnit.MICROS),
                          held <= 0);
                    },
                    source,
                    micros,
                    micros,
                    micros)
                .orElseThrow());
  }

  @Override
  public void hold(String source, Duration time) {
    Ledger shared = ledger;
    if (shared != null) {
      write(
          shared,
          sql ->
              sql.update(
                  "update staygone_pace set held_until = greatest(held_until, "
                      + NOW
                      + " + ?) where name = ?",
                  time.toNanos() / 1000,
                  source));
    }
  }

  /**
   * Commits without waiting for the disk. A permit that a crash loses has expired by the restart
   * anyway.
   */
  private static <T> T write(Ledger ledger, Function<SqlWriter, T> work) {
    return ledger.write(
        shared -> {
          shared.sql().update("set local synchronous_commit = off");
          return work.apply(shared.sql());
        });
  }
}
