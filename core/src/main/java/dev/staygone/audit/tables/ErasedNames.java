package dev.staygone.audit.tables;

import dev.staygone.ledger.SharedRead;
import dev.staygone.ledger.SharedWrite;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.SqlReader;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The keyed hashes of erased files' bare names. Some pipelines store a file under its name alone,
 * and an erased record has no ID left to take that from.
 */
public final class ErasedNames {
  private ErasedNames() {}

  /** Notes the name of each of these IDs that has a folder. */
  public static int add(SharedWrite tx, SourceLedger source, Map<Hash, String> ids) {
    List<Map.Entry<Hash, String>> nested =
        ids.entrySet().stream()
            .filter(id -> id.getValue().contains("/") && !id.getValue().endsWith("/"))
            .toList();
    if (!nested.isEmpty()) {
      tx.sql()
          .updateEach(
              "insert into staygone_erased_name (source, key, name) values (?, ?, ?) on conflict do nothing",
              nested,
              id ->
                  SqlReader.values(
                      source.id(),
                      id.getKey(),
                      source.keyOf(id.getValue().substring(id.getValue().lastIndexOf('/') + 1))));
    }
    return nested.size();
  }

  /** These records' keys, by the keys of their names. */
  public static Map<Hash, List<Hash>> of(
      SharedRead tx, SourceLedger source, Collection<Hash> keys) {
    return of(tx.sql(), source, keys);
  }

  static Map<Hash, List<Hash>> of(SqlReader sql, SourceLedger source, Collection<Hash> keys) {
    return sql
        .listIn(
            "select name, key from staygone_erased_name where source = ? and key"
                + SqlReader.IN_LIST,
            row -> Map.entry(row.hash(), row.hash()),
            keys,
            source.id())
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }
}
