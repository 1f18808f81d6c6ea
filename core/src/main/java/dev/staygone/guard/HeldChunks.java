package dev.staygone.guard;

import dev.staygone.gate.Witness;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The witnesses and held rows of the guard on an adopted table, by their records' IDs. */
public record HeldChunks(Guard guard) {
  private static final String KEYS =
      "array(select ${guard}key_of(${guard}digest_of(one)) from unnest(?::text[]) one)";
  private static final String MICROS = "(extract(epoch from at) * 1000000)::bigint";

  /** When a record's oldest and newest held rows were written, by the database's clock. */
  public record Held(String id, Instant first, Instant last) {}

  /** Adds witnesses that the ledger may lack. */
  public void witness(List<String> ids) {
    update(
        (sql, home) -> {
          if (addWitnesses(sql, home, ids) > 0) {
            OverlappingWriters.forgetPlace(sql, home);
          }
        });
  }

  /** Lets these records' rows pass again. */
  public void lift(List<String> ids) {
    update(
        (sql, home) ->
            sql.update(
                home.sql(
                    "delete from ${guard}witness where not erased and key = any (" + KEYS + ")"),
                array(ids)));
  }

  static int addWitnesses(SqlWriter sql, GuardHome home, List<String> ids) {
    return sql.update(
        home.sql(
"""
insert into ${guard}witness (key, lookup)
select ${guard}key_of(digest), ${guard}lookup_of(digest) from unnest(?::text[]) id, ${guard}digest_of(id) digest
on conflict do nothing"""),
        array(ids));
  }

  static void liftIdleWitnesses(SqlWriter sql, GuardHome home, List<String> ids) {
    sql.update(
        home.sql(
            "delete from ${guard}witness w where not erased and not exists (select from ${guard}hold h where h.key = w.key) and key = any ("
                + KEYS
                + ")"),
        array(ids));
  }

  /** Changes whenever a row is held, and is 0 if none is. */
  public long mark() {
    return query(
        (sql, home) ->
            sql.number(
                home.sql("select count(*) + coalesce(max(" + MICROS + "), 0) from ${guard}hold")));
  }

  /** Gives each held record's ID once. */
  public void forEachId(Consumer<String> ids) {
    Pagination.<Map.Entry<Hash, String>, Hash>items(
            Hash.ZERO,
            after ->
                query(
                    (sql, home) ->
                        sql.list(
                            home.sql(
                                "select distinct key, id from ${guard}hold where key > ? order by key limit ?"),
                            row -> Map.entry(row.hash(), row.text()),
                            after,
                            Pagination.SIZE)),
            Map.Entry::getKey)
        .map(Map.Entry::getValue)
        .forEach(ids);
  }

  public Map<String, Held> find(List<String> ids) {
    return query(
            (sql, home) ->
                sql.list(
                    home.sql(
                        "select id, min("
                            + MICROS
                            + "), max("
                            + MICROS
                            + ") from ${guard}hold where key = any ("
                            + KEYS
                            + ") group by id"),
                    row -> new Held(row.text(), time(row.number()), time(row.number())),
                    array(ids)))
        .stream()
        .collect(Collectors.toMap(Held::id, held -> held));
  }

  /** Lifts these records' witnesses, and returns how many rows it wrote. */
  public long release(List<String> ids) {
    return ids.isEmpty()
        ? 0
        : query(
            (sql, home) ->
                sql.number(home.sql("select ${guard}release(" + KEYS + ")"), array(ids)));
  }

  /**
   * Drops the rows that were held when these were found, and leaves later ones. It logs one
   * rejection for each time that a record was written, which is as often as any one chunk was, and
   * those count toward the source's stop condition.
   */
  public void drop(List<Held> records) {
    if (records.isEmpty()) {
      return;
    }
    SourceLedger source = guard.source();
    List<Hash> keys = records.stream().map(held -> source.keyOf(held.id())).toList();
    Map<Hash, LedgerRecord> known = source.read(tx -> tx.records().find(keys));
    long most = source.policy().stop().maxRejections() + 1L;
    guard.using(
        installed -> {
          installed
              .database()
              .update(
                  sql ->
                      sql.updateEach(
                          installed
                              .home()
                              .sql(
"""
with dropped as (
  delete from ${guard}hold where key = ${guard}key_of(${guard}digest_of(?)) and %s <= ? returning *),
writes as (
  select distinct on (generation) key, id, at, actor from dropped
  where chunk = (select chunk from dropped group by chunk order by count(distinct generation) desc limit 1))
insert into ${guard}log (key, id, at, actor, reason, witness_generation)
select *, 'older_than_witness', ?::bigint from writes order by at desc limit ? on conflict do nothing"""
                                      .formatted(MICROS)),
                          records,
                          held ->
                              SqlReader.values(
                                  held.id(),
                                  ChronoUnit.MICROS.between(Instant.EPOCH, held.last()),
                                  witnessGeneration(known.get(source.keyOf(held.id()))),
                                  most)));
          GuardLog.drain(installed);
          return true;
        });
    source.update(tx -> tx.guardRefusals().noteReplays(keys));
  }

  private static @Nullable Long witnessGeneration(@Nullable LedgerRecord record) {
    Witness witness = record == null ? null : record.witness();
    return witness == null ? null : witness.generation();
  }

  private static Instant time(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private static Object array(List<String> ids) {
    return ids.toArray(String[]::new);
  }

  private <T> T query(BiFunction<SqlWriter, GuardHome, T> work) {
    return guard.using(
        installed -> installed.database().transaction(sql -> work.apply(sql, installed.home())));
  }

  private void update(BiConsumer<SqlWriter, GuardHome> work) {
    query(
        (sql, home) -> {
          work.accept(sql, home);
          return true;
        });
  }
}
