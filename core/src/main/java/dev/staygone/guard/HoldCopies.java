package dev.staygone.guard;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.GuardRefusals;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Ids;
import dev.staygone.spi.RecordContent;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.sql.ResultRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Keeps a copy of each row that a table guard holds in the ledger, where review, searches for a
 * subject and erasure find it.
 */
record HoldCopies(InstalledGuard guard) {
  /** Few, since a row can be large. */
  private static final int ROWS_AT_ONCE = 100;

  void refresh() {
    for (List<Holds.Hold> copies : copies(guard.source())) {
      Object digests = GuardWitnesses.array(copies.stream().map(Holds.Hold::digest).toList());
      Set<Hash> held =
          Set.copyOf(
              guard
                  .database()
                  .<List<Hash>>transaction(
                      sql ->
                          sql.list(
                              guard
                                  .home()
                                  .sql(
                                      "select digest from ${guard}hold where digest = any(?::bytea[])"),
                              ResultRow::hash,
                              digests)));
      forget(
          guard.source(),
          copies.stream().filter(copy -> copy.guarded() && !held.contains(copy.digest())).toList());
    }
    for (List<Map.Entry<Hash, String>> page :
        Pagination.<Map.Entry<Hash, String>, Hash>pages(
            Hash.ZERO,
            after ->
                guard
                    .database()
                    .transaction(
                        sql ->
                            sql.list(
                                guard
                                    .home()
                                    .sql(
                                        "select digest, id from ${guard}hold where digest > ? order by digest limit ?"),
                                row -> Map.entry(row.hash(), row.text()),
                                after,
                                ROWS_AT_ONCE)),
            Map.Entry::getKey)) {
      copy(
          guard
              .source()
              .read(
                  tx ->
                      page.stream()
                          .filter(
                              one ->
                                  Ids.flaw(one.getValue()) == null
                                      && tx.holds().of(tx.source().keyOf(one.getValue())).stream()
                                          .noneMatch(copy -> copy.digest().equals(one.getKey())))
                          .map(Map.Entry::getKey)
                          .toList()));
    }
  }

  private void copy(List<Hash> digests) {
    if (digests.isEmpty()) {
      return;
    }
    List<GuardRefusals.HeldRow> rows =
        guard
            .database()
            .transaction(
                sql -> {
                  Map<Hash, Map<String, String>> cells = new HashMap<>();
                  sql.list(
                          guard
                              .home()
                              .sql(
                                  "select digest, cell.key, cell.value from ${guard}hold, jsonb_each_text(cells) cell where digest = any(?::bytea[]) and cell.value is not null"),
                          row -> Map.entry(row.hash(), Map.entry(row.text(), row.text())),
                          GuardWitnesses.array(digests))
                      .forEach(
                          cell ->
                              cells
                                  .computeIfAbsent(cell.getKey(), first -> new TreeMap<>())
                                  .put(cell.getValue().getKey(), cell.getValue().getValue()));
                  return sql.list(
                      guard
                          .home()
                          .sql(
                              "select digest, id, (extract(epoch from at) * 1000)::bigint, actor, reason, generation from ${guard}hold where digest = any(?::bytea[]) order by at"),
                      row -> {
                        Hash digest = row.hash();
                        return new GuardRefusals.HeldRow(
                            digest,
                            row.text(),
                            row.time(),
                            row.text(),
                            row.constant(Reason.class),
                            row.numberOrNull(),
                            new RecordContent("", Body.NONE, requireNonNull(cells.get(digest))));
                      },
                      GuardWitnesses.array(cells.keySet()));
                });
    List<Hash> erased =
        guard
            .source()
            .write(
                tx -> {
                  List<Hash> refused = new ArrayList<>();
                  for (GuardRefusals.HeldRow row : rows) {
                    if (!tx.guardRefusals().hold(row)) {
                      refused.add(row.digest());
                    }
                  }
                  return refused;
                });
    if (!erased.isEmpty()) {
      guard
          .database()
          .update(
              sql ->
                  sql.update(
                      guard.home().sql("delete from ${guard}hold where digest = any(?::bytea[])"),
                      GuardWitnesses.array(erased)));
    }
  }

  static void forgetAll(SourceLedger source) {
    copies(source)
        .forEach(page -> forget(source, page.stream().filter(Holds.Hold::guarded).toList()));
  }

  private static Iterable<List<Holds.Hold>> copies(SourceLedger source) {
    return Pagination.<Holds.Hold, Long>pages(
        0L,
        after -> source.read(tx -> tx.holds().page(after, Pagination.SIZE)),
        Holds.Hold::number);
  }

  private static void forget(SourceLedger source, List<Holds.Hold> copies) {
    if (!copies.isEmpty()) {
      source.update(tx -> copies.forEach(tx.guardRefusals()::forget));
    }
  }
}
