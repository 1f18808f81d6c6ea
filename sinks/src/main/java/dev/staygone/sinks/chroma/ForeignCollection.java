package dev.staygone.sinks.chroma;

import dev.staygone.sinks.metadata.RowSelector;
import dev.staygone.spi.Advice;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Someone else's collection on a server. Chroma's filters depend on a value's type, so they only
 * narrow a search, and IDs and the filter are compared here.
 */
record ForeignCollection(
    ChromaApi api, CollectionName name, RowSelector selector, ServerFolder folder)
    implements ForeignStore {
  @Override
  public void scan(Consumer<@Nullable String> ids) {
    admitted(
        api.existing(name),
        ChromaCollection.METADATA,
        row -> ids.accept(selector.idIn(row::field)));
  }

  @Override
  public void remove(List<String> ids) {
    ChromaCollection collection = api.existing(name);
    collection.delete(keysOf(collection, ids));
    if (!keysOf(collection, ids).isEmpty()) {
      throw survivors();
    }
  }

  @Override
  public Optional<Rows> rows() {
    return Optional.of(
        new Rows() {
          @Override
          public void scan(Consumer<Row> rows) {
            admitted(
                api.existing(name),
                ChromaCollection.METADATA_AND_TEXT,
                row -> rows.accept(row.asRow(selector)));
          }

          @Override
          public void remove(List<Row> rows, Consumer<List<SavedRow>> save) {
            ChromaCollection collection = api.existing(name);
            ChromaCollection.batches(rows).forEach(some -> removeRows(collection, some, save));
          }

          @Override
          public void restore(List<SavedRow> rows) {
            ChromaCollection collection = api.existing(name);
            ChromaCollection.batches(rows).forEach(some -> restoreRows(collection, some));
          }
        });
  }

  @Override
  public List<Advice> warnings() {
    return folder.warnings(api.existing(name));
  }

  @Override
  public Optional<String> remnants() {
    return folder.remnants(api.existing(name));
  }

  @Override
  public ErasableCopy.ReadBack compact() {
    return DeletedText.readBack(remnants());
  }

  @Override
  public Optional<Sink.Location> location() {
    return Optional.of(Sink.Location.of(api.address(name)));
  }

  private void admitted(
      ChromaCollection collection, List<String> include, Consumer<ChromaRow> rows) {
    collection.scan(
        include, page -> page.stream().filter(row -> selector.admits(row::field)).forEach(rows));
  }

  /** The keys of the admitted rows that have one of these record IDs. */
  private List<String> keysOf(ChromaCollection collection, List<String> ids) {
    Set<String> wanted = new HashSet<>(ids);
    Set<String> keys = new LinkedHashSet<>();
    Consumer<ChromaRow> check =
        row -> {
          if (selector.admits(row::field) && wanted.contains(selector.idIn(row::field))) {
            keys.add(row.id());
          }
        };
    String field = selector.idParts().get(0);
    if (selector.idParts().size() > 1) {
      admitted(collection, ChromaCollection.METADATA, check);
    } else if (field.equals(ChromaRow.OWN_ID)) {
      collection.withIds(List.copyOf(wanted), ChromaCollection.METADATA).forEach(check);
    } else {
      collection.having(field, ids, check);
      collection.having(field, wholeNumbers(ids), check);
    }
    return List.copyOf(keys);
  }

  private static List<BigInteger> wholeNumbers(List<String> ids) {
    return ids.stream()
        .filter(id -> id.matches("-?\\d{1,19}"))
        .map(BigInteger::new)
        .filter(number -> number.bitLength() < Long.SIZE)
        .toList();
  }

  private void removeRows(
      ChromaCollection collection, List<Row> rows, Consumer<List<SavedRow>> save) {
    Map<String, Row> scanned = new HashMap<>();
    rows.forEach(row -> scanned.put(row.key(), row));
    Predicate<ChromaRow> unchanged =
        now -> {
          Row then = scanned.get(now.id());
          return then != null
              && selector.admits(now::field)
              && Objects.equals(then.id(), selector.idIn(now::field))
              && Objects.equals(then.text(), now.document());
        };
    List<WholeRow> doomed =
        collection.whole(List.copyOf(scanned.keySet())).stream()
            .filter(whole -> unchanged.test(whole.row()))
            .toList();
    if (doomed.isEmpty()) {
      return;
    }
    save.accept(doomed.stream().map(WholeRow::saved).toList());
    List<String> keys = doomed.stream().map(whole -> whole.row().id()).toList();
    // Chroma has no conditional delete. Looking again leaves the owner only an instant to get in
    // between.
    collection.delete(
        collection.withIds(keys, ChromaCollection.METADATA_AND_TEXT).stream()
            .filter(unchanged)
            .map(ChromaRow::id)
            .toList());
    if (!collection.withIds(keys, List.of()).isEmpty()) {
      throw survivors();
    }
  }

  private static void restoreRows(ChromaCollection collection, List<SavedRow> rows) {
    Map<String, SavedRow> absent = new LinkedHashMap<>();
    rows.forEach(row -> absent.putIfAbsent(row.key(), row));
    collection
        .withIds(List.copyOf(absent.keySet()), List.of())
        .forEach(present -> absent.remove(present.id()));
    collection.add(absent.values().stream().map(WholeRow::of).toList());
  }

  private Problem survivors() {
    return api.failed(
        "still holds rows that were to be removed",
        "Check that nothing writes them again, then run the command again.");
  }
}
