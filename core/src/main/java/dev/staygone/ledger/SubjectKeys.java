package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Hash;
import dev.staygone.spi.RecordContent;
import dev.staygone.storage.SipHash;
import dev.staygone.storage.sql.BulkInsert;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import dev.staygone.storage.sql.SqlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The keyed hashes of data subjects, for records whose fields the ledger no longer has. A record
 * with content needs none, since its fields can be read.
 */
public sealed class SubjectKeys {
  private final SqlReader sql;
  final int source;
  private final SipHash hasher;

  SubjectKeys(ReadTransaction tx) {
    this.sql = tx.sql();
    this.source = tx.source().id();
    this.hasher = hasher(tx.source().ledger());
  }

  enum Kind {
    /** A subject of content that was purged or withdrawn. */
    DROPPED,
    /** The name of the field that was read from such content. The field may have been empty. */
    FIELD,
    /** An erased subject that a held write named. */
    HELD,
    /** An erased subject that an operator has allowed in this record. */
    ALLOWED
  }

  private record Entry(Hash key, Kind kind, Hash subject) {}

  /** One subject has one hash in every source. */
  public static Hash keyOf(Ledger ledger, String subject) {
    return hasher(ledger).hash(SubjectField.canonical(subject).getBytes(UTF_8));
  }

  private static SipHash hasher(Ledger ledger) {
    return ledger.hasher("subject");
  }

  Set<Hash> in(RecordContent content, SubjectField field) {
    return field.subjectsOf(content).stream()
        .map(subject -> hasher.hash(subject.getBytes(UTF_8)))
        .collect(Collectors.toSet());
  }

  Hash keyOf(SubjectField field) {
    return hasher.hash(("\0" + field.name().strip().toLowerCase(Locale.ROOT)).getBytes(UTF_8));
  }

  List<Hash> of(Hash key, Kind kind) {
    return sql.list(
        "select subject from staygone_subject where source = ? and key = ? and kind = ?",
        ResultRow::hash,
        source,
        key,
        kind);
  }

  /** The keys of the records without content, and of the held writes, that named this subject. */
  public List<Hash> naming(Hash subject, int limit) {
    return sql.list(
        """
        select distinct key from staygone_subject s where source = ? and subject = ? and (kind = ? or (kind = ?
          and exists (select 1 from staygone_record r where r.source = s.source and r.key = s.key and r.revision = 0)))
        limit ?""",
        ResultRow::hash,
        source,
        subject,
        Kind.HELD,
        Kind.DROPPED,
        limit);
  }

  /** How many records were purged before their subjects could be read from this field. */
  public long countUnread(SubjectField field) {
    return sql.number(
        """
        select count(*) from staygone_record r where source = ? and state = 'purged' and live_since <> 0 and not exists
          (select 1 from staygone_subject s where s.source = r.source and s.key = r.key and kind = ? and subject = ?)""",
        source,
        Kind.FIELD,
        keyOf(field));
  }

  public static final class Writer extends SubjectKeys {
    private final WriteTransaction tx;
    private final SqlWriter sql;

    Writer(WriteTransaction tx) {
      super(tx);
      this.tx = tx;
      this.sql = tx.sql();
    }

    /**
     * Stores these records' subjects. Call it after their content is flushed, and before it is
     * dropped.
     */
    void keep(List<LedgerRecord> rows) {
      SubjectField field = tx.subjectField().orElse(null);
      // A withdrawn record has no content and no digest, and its subjects were stored then.
      List<LedgerRecord> losing =
          rows.stream().filter(row -> row.revision != 0 || !row.digest.equals(Hash.ZERO)).toList();
      sql.updateEach(
          "delete from staygone_subject where source = ? and key = ? and kind in (?, ?)",
          sql.exists("staygone_subject where source = ?", source) ? losing : List.of(),
          row -> SqlReader.values(source, row.key, Kind.DROPPED, Kind.FIELD));
      if (field == null) {
        return;
      }
      List<Entry> entries = new ArrayList<>();
      tx.contents()
          .forEachWithoutBlob(
              losing,
              (row, content) -> {
                entries.add(new Entry(row.key, Kind.FIELD, keyOf(field)));
                in(content, field)
                    .forEach(subject -> entries.add(new Entry(row.key, Kind.DROPPED, subject)));
              });
      add(entries);
    }

    void noteHeld(Hash key, Set<Hash> subjects) {
      add(subjects.stream().map(subject -> new Entry(key, Kind.HELD, subject)).toList());
    }

    void forgetHeld(Hash key) {
      sql.update(
          "delete from staygone_subject where source = ? and key = ? and kind = ?",
          source,
          key,
          Kind.HELD);
    }

    /** Lets the record name the erased subjects that its held write named. */
    void allowHeld(Hash key) {
      add(
          of(key, Kind.HELD).stream()
              .map(subject -> new Entry(key, Kind.ALLOWED, subject))
              .toList());
    }

    void remove(List<Hash> keys) {
      if (sql.exists("staygone_subject where source = ?", source)) {
        sql.updateEach(
            "delete from staygone_subject where source = ? and key = ?",
            keys,
            key -> SqlReader.values(source, key));
      }
    }

    private void add(List<Entry> entries) {
      BulkInsert.run(
          sql,
          "staygone_subject (source, key, kind, subject)",
          "on conflict do nothing",
          entries,
          one -> SqlReader.values(source, one.key(), one.kind(), one.subject()));
    }
  }
}
