package dev.staygone.erase;

import dev.staygone.gate.Reason;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Pictures;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SubjectField;
import dev.staygone.ledger.SubjectKeys;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Version;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Picture;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Finds a data subject's records in one source, by the field that it names for that. */
final class SubjectScan {
  private final SourceLedger source;
  private final SubjectField field;
  private final String subject;
  private final Consumer<String> others;
  private final Map<Hash, String> found = new TreeMap<>();
  private final List<Selection.Gap> gaps = new ArrayList<>();
  private boolean sawPicture;
  private boolean sawField;
  private long outdated;

  /** Lets a scan run in transactions of its own, or within one that is open. */
  private interface Reading {
    <T> T read(Function<Tables, T> work);
  }

  /** The listener hears every other subject that a record names. */
  SubjectScan(SourceLedger source, SubjectField field, String subject, Consumer<String> others) {
    this.source = source;
    this.field = field;
    this.subject = SubjectField.canonical(subject);
    this.others = others;
  }

  /** Reads every kept picture and held write, and the hashes of those that were not kept. */
  Selection.Part run() {
    long begun = source.read(Tables::state).counter();
    scan(source::read, 0);
    boolean current = source.read(Tables::hasCurrentSettings);
    if (!current || outdated > 0) {
      gaps.add(
          new Selection.Gap(
              source,
              ErasureLog.Omission.NOT_FETCHED,
              current ? outdated : source.read(Tables::state).live()));
    } else if (sawPicture && !sawField) {
      gaps.add(new Selection.Gap(source, ErasureLog.Omission.FIELD_NOT_FOUND, null));
    }
    long unread = source.read(tables -> tables.subjectKeys().countUnread(field));
    if (unread > 0) {
      gaps.add(new Selection.Gap(source, ErasureLog.Omission.PURGED_UNREAD, unread));
    }
    return new Selection.Part(source, found, tables -> cameAfter(begun, tables));
  }

  List<Selection.Gap> gaps() {
    return gaps;
  }

  private Set<Hash> cameAfter(long number, Tables tables) {
    SubjectScan late = new SubjectScan(source, field, subject, other -> {});
    if (tables.state().counter() > number) {
      late.scan(
          new Reading() {
            @Override
            public <T> T read(Function<Tables, T> work) {
              return work.apply(tables);
            }
          },
          number);
    }
    return late.found.keySet();
  }

  private void scan(Reading ledger, long after) {
    for (List<Pictures.Pictured> page :
        Paged.<Pictures.Pictured, Hash>pages(
            Hash.ZERO,
            from ->
                ledger.read(
                    tables ->
                        tables
                            .pictures()
                            .loadFirst(tables.records().revisedAfter(after, from, Paged.SIZE))),
            one -> one.record().key())) {
      for (Pictures.Pictured one : page) {
        LedgerRecord row = one.record();
        if (names(one.picture())) {
          add(row.key(), row.id());
        } else if (row.isLive() && row.version().equals(Version.OUTDATED)) {
          outdated++;
        }
      }
    }
    Paged.<Holds.Hold, Long>pages(
            after, from -> ledger.read(tables -> scanHolds(tables, from)), Holds.Hold::number)
        .forEach(page -> {});
    // Last, so that a picture which is purged meanwhile is found one way or the other.
    Hash key = SubjectKeys.keyOf(source.ledger(), subject);
    for (Hash record :
        ledger.read(tables -> tables.subjectKeys().naming(key, Erasures.MAX_RECORDS + 1))) {
      ledger.read(tables -> IdSearch.idOf(tables, record)).ifPresent(id -> add(record, id));
    }
  }

  private List<Holds.Hold> scanHolds(Tables tables, long after) {
    List<Holds.Hold> holds = tables.holds().page(after, Paged.SIZE);
    for (Holds.Hold hold : holds) {
      if (!hold.deletion()
          && hold.reason() != Reason.ERASED_SUBJECT
          && names(tables.holds().pictureOf(hold).picture())) {
        add(hold.key(), hold.id());
      }
    }
    return holds;
  }

  private boolean names(Picture picture) {
    sawPicture = true;
    sawField |= field.isIn(picture);
    List<String> subjects = field.subjectsOf(picture);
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
