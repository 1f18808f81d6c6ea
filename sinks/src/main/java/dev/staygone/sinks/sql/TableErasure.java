package dev.staygone.sinks.sql;

import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Set;

/** Erases records from a managed table and reads it back. One instance serves one erasure. */
final class TableErasure implements ErasableCopy {
  private static final int PAGE = 500;

  private final SinkTables tables;
  private ReadBack beneath = ReadBack.pending("The table has not been compacted.");

  TableErasure(SinkTables tables) {
    this.tables = tables;
  }

  @Override
  public void erase(Set<Hash> keys) {
    beneath = tables.database().compact(tables);
  }

  @Override
  public boolean scrub() {
    return !(tables.database() instanceof SqliteFile file) || file.scrub();
  }

  @Override
  public boolean erasesBesideDeliveries() {
    return tables.database() instanceof PostgresServer;
  }

  @Override
  public ReadBack verify(Set<Hash> keys) {
    List<String> all = keys.stream().map(Hash::toString).toList();
    for (int from = 0; from < all.size(); from += PAGE) {
      SqlFragment wanted =
          tables
              .database()
              .isOneOf(
                  SqlFragment.of("record_key"),
                  all.subList(from, Math.min(all.size(), from + PAGE)));
      SqlFragment rows =
          SqlFragment.of(
              "select record_key from %s where %s union all select record_key from %s where record_id is not null and %s limit 1",
              tables.chunks(), wanted, tables.fences(), wanted);
      if (tables.database().transaction(SinkDatabase.Access.READ, rows::first).isPresent()) {
        return ReadBack.pending("The table still has a row of a record.");
      }
    }
    return beneath.after("The table has no row of the records.");
  }
}
