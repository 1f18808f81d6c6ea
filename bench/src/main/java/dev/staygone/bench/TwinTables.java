package dev.staygone.bench;

import dev.staygone.fixtures.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The tables {@code guarded} and {@code plain}, alike but for a guard, with one writer's connection
 * to both.
 */
final class TwinTables implements AutoCloseable {
  static final String GUARDED = "guarded";
  static final String PLAIN = "plain";

  private final TestPostgres database;
  private final Connection writer;

  /** One batch of writes to either table. It returns how many rows it changed. */
  interface Batch {
    int write(Connection writer, String table) throws SQLException;
  }

  /** The definition has {@code %1$s} for a table's name. */
  TwinTables(TestPostgres database, String definition) throws SQLException {
    this.database = database;
    database.execute(definition.formatted(GUARDED));
    database.execute(definition.formatted(PLAIN));
    writer = database.connect();
    writer.setAutoCommit(false);
  }

  /** Gives the guard a witness at generation 2 for each of the IDs from gone-1 on. */
  void addWitnesses(int count) {
    database.execute(
        """
        do $$
        declare
          home constant text := (select schemaname from pg_tables where tablename = 'witness');
        begin
          set local work_mem = '256MB';
          execute format($q$
            insert into %%1$I.witness (key, lookup, generation)
            select %%1$I.key_of(digest), %%1$I.lookup_of(digest), 2
            from (select %%1$I.digest_of('gone-' || n) from generate_series(1, %d) n offset 0) gone (digest) order by 1$q$, home);
        end $$"""
            .formatted(count));
    database.execute("checkpoint");
  }

  /** Fails unless the guard, and only the guard, skips the row of this insert. */
  void requireRefusal(String insert) throws SQLException {
    try (Statement statement = writer.createStatement()) {
      if (statement.executeUpdate(insert.formatted(GUARDED)) != 0
          || statement.executeUpdate(insert.formatted(PLAIN)) != 1) {
        throw new IllegalStateException("The guard did not refuse a deleted row.");
      }
    }
    writer.commit();
  }

  /**
   * Commits each numbered batch to one table and then the other, so that neither finds the caches
   * warmer. Returns the pair with the median ratio, which a busy moment of the machine hardly
   * moves.
   */
  Comparison.Round medianPair(int first, int batches, int rowsEach, IntFunction<Batch> numbered)
      throws SQLException {
    List<Comparison.Round> pairs = new ArrayList<>();
    for (int number = first; number < first + batches; number++) {
      Batch batch = numbered.apply(number);
      pairs.add(new Comparison.Round(time(batch, GUARDED, rowsEach), time(batch, PLAIN, rowsEach)));
    }
    pairs.sort(Comparator.comparingDouble(Comparison.Round::ratio));
    return pairs.get((pairs.size() - 1) / 2);
  }

  private long time(Batch batch, String table, int rows) throws SQLException {
    long start = System.nanoTime();
    int changed = batch.write(writer, table);
    writer.commit();
    if (changed != rows) {
      throw new IllegalStateException("A batch changed " + changed + " rows of " + table);
    }
    return System.nanoTime() - start;
  }

  @Override
  public void close() throws SQLException {
    writer.close();
  }
}
