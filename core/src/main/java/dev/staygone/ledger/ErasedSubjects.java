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

/** Finds the writes that name an erased data subject, within one transaction. */
final class ErasedSubjects {
  private static final int EVERY_SOURCE = 0;
  private static final String MINE = "staygone_erased_subject where source in (?, ?)";

  private final WriteTransaction tx;

  /** The erased subjects in each content, by the content's digest. */
  private final Map<Hash, Set<Hash>> named = new HashMap<>();

  private @Nullable Boolean any;

  ErasedSubjects(WriteTransaction tx) {
    this.tx = tx;
  }

  /**
   * Marks a subject as erased. It also cancels the exceptions that operators approved after an
   * earlier erasure.
   */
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
   * Copies a source's erased subjects into a backup, in case the backup is restored without the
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

  /** Looks up the subjects of many writes in one query. */
  void load(Stream<EncodedContent> contents) {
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
    contents.forEach(
        content -> fresh.put(content.digest(), new HashSet<>(keys.in(content.decode(), field))));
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

  /**
   * The erased subjects that a change names, except those that an operator has allowed for this
   * record.
   */
  Set<Hash> namedBy(IncomingChange change) {
    EncodedContent content = change.content();
    if (content == null || Boolean.FALSE.equals(any)) {
      return Set.of();
    }
    if (!named.containsKey(content.digest())) {
      load(Stream.of(content));
    }
    Set<Hash> subjects = named.getOrDefault(content.digest(), Set.of());
    if (subjects.isEmpty()) {
      return subjects;
    }
    Set<Hash> blocked = new HashSet<>(subjects);
    tx.subjectKeys().of(change.key(), SubjectKeys.Kind.ALLOWED).forEach(blocked::remove);
    return blocked;
  }

  /** Turns the verdict into a hold if it would store content that names an erased subject. */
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
