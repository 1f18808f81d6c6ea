package dev.staygone.guard;

import dev.staygone.gate.Reason;
import dev.staygone.guard.tables.GuardRegistry;
import dev.staygone.ledger.Rejections;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Ids;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlWriter;
import java.util.List;
import java.util.Optional;

/**
 * Moves a guard's log into the ledger's. Entries are marked as a batch, which the ledger commits
 * with them, so a crash neither loses nor repeats any.
 */
final class GuardLog {
  private GuardLog() {}

  private record Batch(Hash name, List<Rejections.Rejection> entries) {}

  static void drain(InstalledGuard guard) {
    GuardHome home = guard.home();
    // A busy writer must not keep a run from ending.
    long last =
        guard
            .database()
            .transaction(sql -> sql.number(home.sql("select max(number) from ${guard}log")));
    while (last > 0) {
      Batch batch = guard.database().transaction(sql -> next(sql, home, last)).orElse(null);
      if (batch == null) {
        return;
      }
      guard
          .source()
          .update(
              tx -> {
                if (!GuardRegistry.in(tx).hasTaken(guard.sink(), batch.name())) {
                  tx.guardRefusals()
                      .log(
                          batch.entries().stream()
                              .filter(entry -> Ids.flaw(entry.id()) == null)
                              .toList());
                  GuardRegistry.in(tx).markTaken(guard.sink(), batch.name());
                }
              });
      guard
          .database()
          .update(
              sql -> sql.update(home.sql("delete from ${guard}log where batch = ?"), batch.name()));
    }
  }

  private static Optional<Batch> next(SqlWriter sql, GuardHome home, long last) {
    sql.update(
        home.sql(
            """
        update ${guard}log set batch = (select uuid_send(gen_random_uuid()))
        where number in (select number from ${guard}log where number <= ? order by number limit ?)
          and not exists (select from ${guard}log where batch is not null)"""),
        last,
        Pagination.SIZE);
    return sql.first(
            home.sql("select batch from ${guard}log where batch is not null limit 1"),
            ResultRow::hash)
        .map(
            name ->
                new Batch(
                    name,
                    sql.list(
                        home.sql(
                            """
        select number, id, (extract(epoch from at) * 1000)::bigint, actor, reason, generation, witness_generation, live_generation, observed::int
        from ${guard}log where batch = ? order by number"""),
                        row ->
                            new Rejections.Rejection(
                                row.number(),
                                row.text(),
                                row.time(),
                                row.text(),
                                row.constant(Reason.class),
                                row.numberOrNull(),
                                row.numberOrNull(),
                                row.numberOrNull(),
                                row.flag()),
                        name)));
  }
}
