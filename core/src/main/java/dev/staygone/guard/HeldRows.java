package dev.staygone.guard;

import dev.staygone.gate.Change;
import dev.staygone.gate.DeletionCause;
import dev.staygone.gate.Gate;
import dev.staygone.gate.GuardRules;
import dev.staygone.gate.Reason;
import dev.staygone.gate.RecordState;
import dev.staygone.gate.Verdict;
import dev.staygone.gate.Witness;
import dev.staygone.guard.tables.ErasedDigests;
import dev.staygone.ledger.Holds;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Shows and decides the rows that a table guard holds. An approval is judged by the Java gate,
 * against the table as it is then.
 */
public final class HeldRows {
  private static final int MARK_LENGTH = 12;

  private final InstalledGuard guard;
  private final GuardHome home;
  private final TableGuardSql parts;

  private HeldRows(InstalledGuard guard, GuardRules rules) {
    this.guard = guard;
    this.home = guard.home();
    this.parts = new TableGuardSql(guard.table(), home, rules);
  }

  /** Runs work with one connection to the source's guard. */
  public static <T> T using(RegisteredSource source, Function<HeldRows, T> work) {
    GuardRules rules =
        TableGuard.requireRules(
            source.name(),
            source instanceof RegisteredSource.Pulled pulled ? pulled.pull().guard() : null);
    return TableGuard.of(source)
        .orElseThrow()
        .using(guard -> work.apply(new HeldRows(guard, rules)));
  }

  /**
   * What the table has under a held row's ID.
   *
   * @param cells the live row's columns as text, without those that are null
   * @param mark changes whenever the rest does
   */
  public record TableRow(RecordState state, Map<String, String> cells, String mark) {}

  /** What became of an approved row. */
  public enum Approval {
    APPLIED,
    UNCHANGED,
    REJECTED,
    /** The table's row changed after it was shown or judged, so the hold still waits. */
    OUTDATED
  }

  private record Found(RecordState state, @Nullable String liveCells, Hash heldDigest) {
    String mark() {
      return ErasedDigests.digestOf(state + " " + liveCells).toString().substring(0, MARK_LENGTH);
    }
  }

  /** Empty if the guard no longer holds the row. */
  public Optional<TableRow> tableRow(Holds.Hold hold) {
    return guard
        .database()
        .transaction(
            sql ->
                find(sql, hold)
                    .map(
                        found -> {
                          Map<String, String> cells = new TreeMap<>();
                          sql.list(
                                  "select key, value from jsonb_each_text(?::jsonb) where value is not null",
                                  row -> Map.entry(row.text(), row.text()),
                                  found.liveCells())
                              .forEach(cell -> cells.put(cell.getKey(), cell.getValue()));
                          return new TableRow(found.state(), cells, found.mark());
                        }));
  }

  /** The mark is that of the {@link TableRow} which the operator saw, if that is known. */
  public Approval approve(Holds.Hold hold, @Nullable String mark) {
    return guard
        .database()
        .transaction(
            sql -> {
              Found found = find(sql, hold).orElse(null);
              if (found == null) {
                return Approval.UNCHANGED;
              }
              if (mark != null && !mark.equals(found.mark())) {
                return Approval.OUTDATED;
              }
              Verdict verdict =
                  Gate.judgeApproved(
                      new Change.Write(
                          hold.generation(), found.heldDigest(), Change.Marker.TRUSTED, null),
                      found.state());
              if (verdict instanceof Verdict.Apply apply) {
                return write(sql, hold, found, apply.generation());
              }
              if (verdict instanceof Verdict.Reject reject && reject.reason() != Reason.ERASED) {
                sql.update(
                    home.sql(
                        """
            insert into ${guard}log (key, id, actor, reason, generation, witness_generation, live_generation)
            select key, id, actor, ?, h.generation, w.generation, ?::bigint from ${guard}hold h left join ${guard}witness w using (key) where digest = ?"""),
                    reject.reason(),
                    found.state() instanceof RecordState.Live live
                        ? Long.valueOf(live.generation())
                        : null,
                    hold.digest());
              }
              sql.update(home.sql("delete from ${guard}hold where digest = ?"), hold.digest());
              return verdict instanceof Verdict.Reject ? Approval.REJECTED : Approval.UNCHANGED;
            });
  }

  private Approval write(SqlWriter sql, Holds.Hold hold, Found found, long generation) {
    sql.update(
        home.sql("insert into ${guard}pass select key from ${guard}hold where digest = ?"),
        hold.digest());
    boolean written =
        sql.number(
                home.sql("select ${guard}write_held(?, ?::jsonb, ?)::int"),
                hold.digest(),
                found.liveCells(),
                generation)
            == 1;
    sql.update(home.sql("delete from ${guard}pass"));
    return written ? Approval.APPLIED : Approval.OUTDATED;
  }

  /** Drops the row. The same content is not held again, at any generation. */
  public void dismiss(Holds.Hold hold) {
    guard
        .database()
        .update(
            sql ->
                sql.update(
                    home.sql(
                        """
        with dropped as (delete from ${guard}hold where digest = ? returning key, cells)
        insert into ${guard}dismissed select key, ${guard}picture_of(key, cells) from dropped on conflict do nothing"""),
                    hold.digest()));
  }

  private Optional<Found> find(SqlReader sql, Holds.Hold hold) {
    return sql.first(
        """
        select h.cells::text, live.cells::text, coalesce(live.generation, 0), w.generation, w.undone::int, w.erased::int
        from %1$shold h left join %1$switness w on w.key = h.key
          left join lateral (select %1$scells_of(?::oid, r.*) as cells, %2$s as generation from %3$s r where %4$s) live on true
        where h.digest = ?"""
            .formatted(
                home.qualifier(), parts.generation("r"), guard.table().sql(), parts.isHeldRow()),
        row -> {
          Hash held = ErasedDigests.digestOf(row.text());
          String live = row.textOrNull();
          long generation = row.number();
          Long deletedAt = row.numberOrNull();
          boolean undone = row.flag();
          // The guard keeps no time of deletion, and a witness with no generation covers nothing.
          Witness witness =
              deletedAt == null
                  ? null
                  : new Witness(deletedAt, Instant.EPOCH, DeletionCause.SOURCE, undone);
          RecordState state;
          if (row.flag()) {
            state = new RecordState.Erased();
          } else if (live != null) {
            state = new RecordState.Live(generation, ErasedDigests.digestOf(live), witness);
          } else {
            state =
                witness != null
                    ? new RecordState.Deleted(witness, Hash.ZERO)
                    : new RecordState.Nothing();
          }
          return new Found(state, live, held);
        },
        guard.table().layout().oid(),
        hold.digest());
  }
}
