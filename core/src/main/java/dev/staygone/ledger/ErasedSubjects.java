package dev.staygone.ledger;

import dev.staygone.gate.Reason;
import dev.staygone.gate.Verdict;
import dev.staygone.spi.Hash;
import dev.staygone.storage.sql.BulkInsert;
import dev.staygone.storage.sql.ResultRow;
import dev.staygone.storage.sql.SqlReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which writes name a data subject who was erased, within one transaction. */
final class ErasedSubjects {
  private static final int EVERY_SOURCE = 0;
  private static final String MINE = "staygone_erased_subject where source in (?, ?)";

  private final WriteTransaction tx;

  /** By the digest of the picture that names them. */
  private final Map<Hash, Set<Hash>> named = new HashMap<>();

  private @Nullable Boolean any;

  ErasedSubjects(WriteTransaction tx) {
    this.tx = tx;
  }

  /** It also ends what people have allowed since an earlier erasure of the subject. */
  void add(Hash subject, boolean everywhere) {
    tx.sql()
        .update(
            "insert into staygone_erased_subject (subject, source) values (?, ?) on conflict do nothing",
            subject,
            everywhere ? EVERY_SOURCE : tx.source().id());
    tx.sql()
        .update(
            "delete from staygone_subject where source = ? and kind = ? and subject = ?",
            tx.source().id(),
            SubjectKeys.Kind.ALLOWED,
            subject);
    tx.transitions.journal.add(
        tx.nextSequence(), JournalEntry.Kind.SUBJECT_ERASED, subject, everywhere ? 1 : 0, null);
    named.clear();
    any = null;
  }

  /**
   * Gives a source in a backup the subjects that it has now, in case it is restored without the
   * journal.
   */
  static void copy(SourceLedger source, SourceLedger there) {
    List<Map.Entry<Hash, Integer>> subjects =
        source.read(
            tx ->
                tx.sql()
                    .list(
                        "select subject, source from " + MINE,
                        row ->
                            Map.entry(
                                row.hash(),
                                row.integer() == EVERY_SOURCE ? EVERY_SOURCE : there.id()),
                        EVERY_SOURCE,
                        source.id()));
    there
        .ledger()
        .write(
            shared -> {
              BulkInsert.run(
                  shared.sql(),
                  "staygone_erased_subject (subject, source)",
                  "on conflict do nothing",
                  subjects,
                  one -> SqlReader.values(one.getKey(), one.getValue()));
              return subjects.size();
            });
  }

  void replay(JournalEntry entry) {
    add(entry.key(), entry.generation() == 1);
  }

  /** Looks many up at once. */
  void load(Stream<EncodedContent> pictures) {
    SubjectField field = tx.subjectField().orElse(null);
    if (field == null) {
      return;
    }
    if (any == null) {
      any = tx.sql().exists(MINE, EVERY_SOURCE, tx.source().id());
    }
    if (!any) {
      return;
    }
    SubjectKeys keys = tx.subjectKeys();
    Map<Hash, Set<Hash>> fresh = new HashMap<>();
    pictures.forEach(
        picture -> fresh.put(picture.digest(), new HashSet<>(keys.in(picture.decode(), field))));
    Set<Hash> erased =
        Set.copyOf(
            tx.sql()
                .listIn(
                    "select subject from " + MINE + " and subject" + SqlReader.IN_LIST,
                    ResultRow::hash,
                    fresh.values().stream().flatMap(Set::stream).toList(),
                    EVERY_SOURCE,
                    tx.source().id()));
    fresh.values().forEach(subjects -> subjects.retainAll(erased));
    named.putAll(fresh);
  }

  /** The erased subjects that a change names, and that no person has allowed for its record. */
  Set<Hash> namedBy(IncomingChange change) {
    EncodedContent picture = change.content();
    if (picture == null || Boolean.FALSE.equals(any)) {
      return Set.of();
    }
    if (!named.containsKey(picture.digest())) {
      load(Stream.of(picture));
    }
    Set<Hash> subjects = named.getOrDefault(picture.digest(), Set.of());
    if (subjects.isEmpty()) {
      return subjects;
    }
    Set<Hash> barred = new HashSet<>(subjects);
    tx.subjectKeys().of(change.key(), SubjectKeys.Kind.ALLOWED).forEach(barred::remove);
    return barred;
  }

  /** Holds a write that names one, where the verdict would have had its content stored. */
  Verdict overrule(Verdict verdict, IncomingChange change) {
    return (verdict instanceof Verdict.Apply || verdict instanceof Verdict.Hold)
            && !namedBy(change).isEmpty()
        ? new Verdict.Hold(Reason.ERASED_SUBJECT)
        : verdict;
  }

  static boolean holds(Verdict verdict) {
    return verdict instanceof Verdict.Hold hold && hold.reason() == Reason.ERASED_SUBJECT;
  }
}
