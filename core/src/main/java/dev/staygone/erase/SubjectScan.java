package dev.staygone.erase;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.Contents;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.ledger.SubjectField;
import dev.staygone.ledger.SubjectKeys;
import dev.staygone.spi.Hash;
import dev.staygone.spi.RecordContent;
import dev.staygone.storage.Pagination;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Finds a data subject's records in one source, by the source's subject field. */
final class SubjectScan {
  private final SourceLedger source;
  private final SubjectField field;
  private final String subject;
  private final Consumer<String> others;
  private final Map<Hash, String> found = new TreeMap<>();
  private final List<ErasureSelection.Gap> gaps = new ArrayList<>();
  private boolean sawContent;
  private boolean sawField;
  private long outdated;

  /** Lets a scan run in transactions of its own, or within one that is open. */
  private interface Reading {
    <T> T read(Function<ReadTransaction, T> work);
  }

  /** The callback receives every other subject that a record names. */
  SubjectScan(SourceLedger source, SubjectField field, String subject, Consumer<String> others) {
    this.source = source;
    this.field = field;
    this.subject = SubjectField.canonical(subject);
    this.others = others;
  }

  /** Reads all stored content and held writes, and the subject hashes of purged content. */
  ErasureSelection.Part run() {
    long begun = source.read(ReadTransaction::state).counter();
    scan(source::read, 0);
    boolean current = source.read(ReadTransaction::hasCurrentSettings);
    if (!current || outdated > 0) {
      gaps.add(
          new ErasureSelection.Gap(
              source,
              ErasureLog.Omission.NOT_FETCHED,
              current ? outdated : source.read(ReadTransaction::state).live()));
    } else if (sawContent && !sawField) {
      gaps.add(new ErasureSelection.Gap(source, ErasureLog.Omission.FIELD_NOT_FOUND, null));
    }
    long unread = source.read(tx -> tx.subjectKeys().countUnread(field));
    if (unread > 0) {
      gaps.add(new ErasureSelection.Gap(source, ErasureLog.Omission.PURGED_UNREAD, unread));
    }
    return new ErasureSelection.Part(source, found, tx -> cameAfter(begun, tx));
  }

  List<ErasureSelection.Gap> gaps() {
    return gaps;
  }

  private Set<Hash> cameAfter(long number, ReadTransaction tx) {
    SubjectScan late = new SubjectScan(source, field, subject, other -> {});
    if (tx.state().counter() > number) {
      late.scan(
          new Reading() {
            @Override
            public <T> T read(Function<ReadTransaction, T> work) {
              return work.apply(tx);
            }
          },
          number);
    }
    return late.found.keySet();
  }

  private void scan(Reading ledger, long after) {
    for (List<Contents.WithContent> page :
        Pagination.<Contents.WithContent, Hash>pages(
            Hash.ZERO,
            from ->
                ledger.read(
                    tx ->
                        tx.contents()
                            .loadFirst(tx.records().revisedAfter(after, from, Pagination.SIZE))),
            one -> one.record().key())) {
      for (Contents.WithContent one : page) {
        LedgerRecord row = one.record();
        if (names(one.content())) {
          add(row.key(), row.id());
        } else if (row.isLive() && row.version().equals(SourceVersion.OUTDATED)) {
          outdated++;
        }
      }
    }
    Pagination.<Holds.Hold, Long>pages(
            after, from -> ledger.read(tx -> scanHolds(tx, from)), Holds.Hold::number)
        .forEach(page -> {});
    // Check the hashes last, so that content purged during the scan is found either above or here.
    Hash key = SubjectKeys.keyOf(source.ledger(), subject);
    for (Hash record : ledger.read(tx -> tx.subjectKeys().naming(key, Erasures.MAX_RECORDS + 1))) {
      ledger.read(tx -> IdSearch.idOf(tx, record)).ifPresent(id -> add(record, id));
    }
  }

  private List<Holds.Hold> scanHolds(ReadTransaction tx, long after) {
    List<Holds.Hold> holds = tx.holds().page(after, Pagination.SIZE);
    for (Holds.Hold hold : holds) {
      if (!hold.deletion()
          && hold.reason() != Reason.ERASED_SUBJECT
          && names(tx.holds().contentOf(hold).decode())) {
        add(hold.key(), hold.id());
      }
    }
    return holds;
  }

  private boolean names(RecordContent content) {
    sawContent = true;
    sawField |= field.isIn(content);
    List<String> subjects = field.subjectsOf(content);
    if (subjects.contains(subject)) {
      return true;
    }
    subjects.forEach(others);
    return false;
  }

  private void add(Hash key, String id) {
    found.put(key, id);
    Erasures.checkSize(found.size());
  }
}
