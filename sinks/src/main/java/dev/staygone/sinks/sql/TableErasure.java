package dev.staygone.sinks.sql;

import dev.staygone.spi.Copy;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.Set;

/** One of our own tables as a copy, for one erasure. */
final class TableErasure implements Copy {
  private static final int PAGE = 500;

  private final Mirror mirror;
  private ReadBack beneath = ReadBack.pending("The table has not been compacted.");

  TableErasure(Mirror mirror) {
    this.mirror = mirror;
  }

  @Override
  public void erase(Set<Hash> keys) {
    beneath = mirror.database().compact(mirror);
  }

  @Override
  public boolean scrub() {
    return !(mirror.database() instanceof SqliteFile file) || file.scrub();
  }

  @Override
  public boolean erasesBesideDeliveries() {
    return mirror.database() instanceof PostgresServer;
  }

  @Override
  public ReadBack verify(Set<Hash> keys) {
    List<String> all = keys.stream().map(Hash::toString).toList();
    for (int from = 0; from < all.size(); from += PAGE) {
      Sql wanted =
          mirror
              .database()
              .isOneOf(Sql.of("record_key"), all.subList(from, Math.min(all.size(), from + PAGE)));
      Sql rows =
          Sql.of(
              "select record_key from %s where %s union all select record_key from %s where record_id is not null and %s limit 1",
              mirror.chunks(), wanted, mirror.fences(), wanted);
      if (mirror.database().transaction(Database.Access.READ, rows::first).isPresent()) {
        return ReadBack.pending("The table still has a row of a record.");
      }
    }
    return beneath.after("The table has no row of the records.");
  }
}
