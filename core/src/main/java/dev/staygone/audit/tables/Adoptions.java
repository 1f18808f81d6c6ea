package dev.staygone.audit.tables;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.ProofDelays;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.spi.Advice;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stores that were adopted for a source, and what the runs over each have proven. */
public sealed class Adoptions {
  private static final String SELECT =
      "select store, name, adopted_at, left_at, ran_at, counter, cleaned_at, checked, proven, failure, next_step, halted from staygone_adopted join staygone_foreign on id = store where source = ?";
  private final SqlReader sql;
  final int source;

  private Adoptions(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source().id();
  }

  public static Adoptions in(ReadTransaction tx) {
    return new Adoptions(tx);
  }

  public static Writer in(WriteTransaction tx) {
    return new Writer(tx);
  }

  /**
   * One adopted store. A run is complete if it left only rows whose removal is delayed.
   *
   * @param sink the name of the sink that points at it, or last did
   * @param left whether the config no longer adopts it
   * @param ranAt the start of the last run
   * @param counter the source's sequence number that the last run has seen
   * @param cleanedAt the start of the last complete run
   * @param checked the ledger's proof at that time
   * @param proven the same, held back by the delayed removals
   * @param failure why the last run was not complete. It names no record.
   * @param halted whether it has wrong rows that only a person can get removed
   */
  public record State(
      int store,
      String sink,
      Instant adoptedAt,
      boolean left,
      @Nullable Instant ranAt,
      long counter,
      @Nullable Instant cleanedAt,
      @Nullable Instant checked,
      @Nullable Instant proven,
      @Nullable Advice failure,
      boolean halted) {
    /** The time that the window counts from. */
    public Instant since() {
      return requireNonNullElse(proven, adoptedAt);
    }
  }

  public List<State> all() {
    return sql.list(SELECT + " order by store", Adoptions::read, source);
  }

  public Optional<State> find(int store) {
    return sql.first(SELECT + " and store = ?", Adoptions::read, source, store);
  }

  private static State read(ResultRow row) throws SQLException {
    return new State(
        row.integer(),
        row.text(),
        row.time(),
        row.timeOrNull() != null,
        row.timeOrNull(),
        row.number(),
        row.timeOrNull(),
        row.timeOrNull(),
        row.timeOrNull(),
        advice(row.textOrNull(), row.textOrNull()),
        row.flag());
  }

  private static @Nullable Advice advice(@Nullable String cause, @Nullable String nextStep) {
    return cause == null || nextStep == null ? null : new Advice(cause, nextStep);
  }

  public static final class Writer extends Adoptions {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    private Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    /** Adds the store, unless it is there, and returns its state. */
    public State add(int store) {
      sql.update(
          "insert into staygone_adopted (source, store, adopted_at) values (?, ?, ?) on conflict do nothing",
          source,
          store,
          tx.now());
      return find(store).orElseThrow();
    }

    public void setLeft(int store, boolean left) {
      set(store, "left_at = ?", left ? tx.now() : null);
    }

    /** Takes the store out of the window, and keeps the age that it had for reports. */
    public void end(int store) {
      find(store)
          .ifPresent(
              state -> {
                addDelay(state, BreachCause.STORE_LEFT);
                sql.update(
                    "delete from staygone_adopted where source = ? and store = ?", source, store);
                DelayedRemovals.in(tx).clear(store);
              });
    }

    /** Keeps for reports how old the store's proof has become, before it moves on. */
    public void addDelay(State state, BreachCause cause) {
      tx.proofDelays()
          .add(tx.nextSequence(), new ProofDelays.Delay(state.since(), tx.now(), cause));
    }

    public void markRun(int store, Instant began, long counter) {
      set(store, "ran_at = ?, counter = ?", began, counter);
    }

    public void markComplete(int store, Instant began) {
      set(store, "cleaned_at = ?, failure = null, next_step = null, halted = 0", began);
    }

    public void markProven(int store, Instant checked, @Nullable Instant proven) {
      set(store, "checked = ?, proven = ?", checked, proven);
    }

    /** A halt lasts until a run is complete. */
    public void markFailed(int store, Advice why, boolean halted) {
      set(
          store,
          "failure = ?, next_step = ?, halted = halted | ?",
          why.cause(),
          why.nextStep(),
          halted);
    }

    private void set(int store, String assignments, @Nullable Object... values) {
      sql.set("staygone_adopted", Map.of("source", source, "store", store), assignments, values);
    }
  }
}
