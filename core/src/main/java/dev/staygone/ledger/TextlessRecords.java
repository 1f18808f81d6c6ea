package dev.staygone.ledger;

import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.SqlReader;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The live records whose documents were read and gave no text, as a scan does without OCR. */
public final class TextlessRecords {
  /** A condition on a record {@code r}. A mark lapses by itself when its record changes. */
  static final String MARKED =
      """
      state = 'live' and key in (select key from staygone_no_text n where n.source = ?)
      and revision = (select revision from staygone_no_text n where n.source = r.source and n.key = r.key)""";

  private TextlessRecords() {}

  public static long count(ReadTransaction tx) {
    int source = tx.source().id();
    return tx.sql()
        .number(
            "select count(*) from staygone_record r where source = ? and " + MARKED,
            source,
            source);
  }

  public static boolean contains(ReadTransaction tx, LedgerRecord record) {
    return record.isLive()
        && marked(tx, List.of(record.key()))
            .contains(new Cache.User(record.key(), record.revision()));
  }

  /** Marks those of the documents that gave no text, and unmarks the others. */
  public static void note(
      SourceLedger source, Set<Cache.User> documents, Predicate<Cache.User> gaveNoText) {
    if (documents.isEmpty()) {
      return;
    }
    Set<Cache.User> empty = documents.stream().filter(gaveNoText).collect(Collectors.toSet());
    List<Hash> keys = documents.stream().map(Cache.User::key).toList();
    if (source.read(tx -> marked(tx, keys)).equals(empty)) {
      return;
    }
    source.update(
        tx -> {
          // Another sink's deliverer may already have read a later revision.
          tx.sql()
              .updateEach(
                  "delete from staygone_no_text where source = ? and key = ? and revision <= ?",
                  documents,
                  user -> SqlReader.values(source.id(), user.key(), user.revision()));
          tx.sql()
              .updateEach(
                  "insert into staygone_no_text (source, key, revision) values (?, ?, ?) on conflict do nothing",
                  empty,
                  user -> SqlReader.values(source.id(), user.key(), user.revision()));
        });
  }

  private static Set<Cache.User> marked(ReadTransaction tx, List<Hash> keys) {
    return Set.copyOf(
        tx.sql()
            .listIn(
                "select key, revision from staygone_no_text where source = ? and key"
                    + SqlReader.IN_LIST,
                row -> new Cache.User(row.hash(), row.number()),
                keys,
                tx.source().id()));
  }
}
