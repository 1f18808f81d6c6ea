package dev.staygone.erase;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Picture;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds a data subject's records, by the field that each source names for that. */
final class Subjects {
  private static final int PAGE_BYTES = 8 << 20;
  private static final Pattern LIST_ITEM = Pattern.compile("\"([^\"]*)\"|([^\\[\\],\"]+)");

  private final String subject;
  private final String field;
  private boolean sawField;

  Subjects(String subject, String field) {
    this.subject = subject.strip();
    this.field = field.strip();
  }

  /** Whether any record had the field at all. If none did, its name is probably wrong. */
  boolean sawField() {
    return sawField;
  }

  /** Reads every kept picture and held write of the source, and returns the IDs by key. */
  Map<Hash, String> in(SourceLedger source) {
    Map<Hash, String> found = new TreeMap<>();
    Paged.<LedgerRecord, Hash>pages(
            Hash.ZERO,
            after ->
                source.read(
                    tables -> search(tables, tables.records().page(after, Paged.SIZE), found)),
            LedgerRecord::key)
        .forEach(page -> Erasures.checkSize(found.size()));
    Paged.<Holds.Hold, Long>pages(
            0L,
            after -> source.read(tables -> searchHolds(tables, after, found)),
            Holds.Hold::number)
        .forEach(page -> Erasures.checkSize(found.size()));
    return found;
  }

  private List<Holds.Hold> searchHolds(Tables tables, long after, Map<Hash, String> found) {
    List<Holds.Hold> holds = tables.holds().page(after, Paged.SIZE);
    holds.stream()
        .filter(hold -> !hold.deletion() && matches(tables.holds().pictureOf(hold).picture()))
        .forEach(hold -> found.put(hold.key(), hold.id()));
    return holds;
  }

  /** Returns as many of the records as it had room for. */
  private List<LedgerRecord> search(
      Tables tables, List<LedgerRecord> page, Map<Hash, String> found) {
    Map<Long, Long> sizes =
        tables.pictures().sizes(page.stream().map(LedgerRecord::revision).toList());
    int count = 0;
    for (long bytes = 0; count < page.size() && bytes < PAGE_BYTES; count++) {
      bytes += sizes.getOrDefault(page.get(count).revision(), 0L);
    }
    List<LedgerRecord> taken = page.subList(0, count);
    Map<Long, Picture> pictures =
        tables.pictures().load(taken.stream().map(LedgerRecord::revision).toList());
    taken.stream()
        .filter(record -> matches(pictures.getOrDefault(record.revision(), Picture.EMPTY)))
        .forEach(record -> found.put(record.key(), record.id()));
    return taken;
  }

  private boolean matches(Picture picture) {
    List<String> values =
        picture.fields().entrySet().stream()
            .filter(one -> one.getKey().strip().equalsIgnoreCase(field))
            .map(one -> one.getValue().strip())
            .toList();
    sawField |= !values.isEmpty();
    return values.stream()
        .anyMatch(
            value ->
                isSubject(value)
                    || (value.startsWith("[")
                        && LIST_ITEM
                            .matcher(value)
                            .results()
                            .anyMatch(
                                item ->
                                    isSubject(
                                        requireNonNullElse(item.group(1), item.group()).strip()))));
  }

  /** People type one address in several letter cases. Any other value may be an opaque ID. */
  private boolean isSubject(String value) {
    return subject.contains("@") ? subject.equalsIgnoreCase(value) : subject.equals(value);
  }
}
