package dev.staygone.erase;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.ForeignSink;
import dev.staygone.audit.tables.ErasedNames;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One scan of an unmanaged store. It hashes each ID, since erased records are known only by key.
 */
final class ForeignScan {
  private final List<SourceLedger> sources;
  private final Map<Hash, SourceLedger> held = new HashMap<>();
  private final Set<String> storedIds = new LinkedHashSet<>();
  private final List<String> unmatched = new ArrayList<>();
  private long rows;
  private long skipped;
  private boolean mapped;
  private boolean sawBareName;

  /**
   * Scans for the keys. The sources are those that the store may hold and that own any of the keys.
   */
  ForeignScan(
      ForeignSink sink,
      List<SourceLedger> sources,
      Set<Hash> keys,
      Function<SourceLedger, NestedFiles> nested) {
    this.sources = sources;
    sink.store()
        .scan(
            raw -> {
              if (sink.ids().ignores(raw)) {
                return;
              }
              rows++;
              sawBareName = sawBareName || bareName(sink, raw).isPresent();
              sink.idOf(raw)
                  .ifPresentOrElse(id -> look(requireNonNull(raw), id, keys), () -> skipped++);
            });
    checkMapping();
    if (sawBareName) {
      sources.forEach(source -> lookByName(sink, source, nested, keys));
    }
  }

  private static Optional<String> bareName(ForeignSink sink, @Nullable String stored) {
    return sink.idOf(stored)
        .filter(id -> !id.contains("/") && id.equals(sink.ids().respell(requireNonNull(stored))));
  }

  /**
   * A store may hold a file from a subfolder under its bare name. If a live file has that name too,
   * the record counts as held, but only the store's owner can tell which rows to remove.
   */
  private void lookByName(
      ForeignSink sink,
      SourceLedger source,
      Function<SourceLedger, NestedFiles> nested,
      Set<Hash> keys) {
    Map<Hash, List<Hash>> byName = new HashMap<>();
    KeyPages.of(keys)
        .forEach(
            page ->
                source
                    .read(tx -> ErasedNames.of(tx, source, page))
                    .forEach(
                        (name, erased) ->
                            byName
                                .computeIfAbsent(name, first -> new ArrayList<>())
                                .addAll(erased)));
    if (byName.isEmpty()) {
      return;
    }
    NestedFiles files = nested.apply(source);
    LongAdder paths = new LongAdder();
    Map<String, String> names = new HashMap<>();
    sink.store()
        .scan(
            raw -> {
              sink.idOf(raw).filter(files::isInAFolder).ifPresent(path -> paths.increment());
              bareName(sink, raw)
                  .filter(name -> byName.containsKey(source.keyOf(name)))
                  .ifPresent(name -> names.put(requireNonNull(raw), name));
            });
    if (paths.sum() > 0
        && names.values().stream().anyMatch(files::isAtTheTop)
        && !hasBareNames(sink, files, names.values())) {
      names.values().removeIf(files::isAtTheTop);
    }
    names.forEach(
        (stored, name) -> {
          requireNonNull(byName.get(source.keyOf(name))).forEach(key -> held.put(key, source));
          mapped = true;
          // Among paths it may be a new file at the top, which only a run can ask a remote source
          // about.
          if (!files.anyIsNamed(name)
              && !files.isAtTheTop(name)
              && (paths.sum() == 0 || files.isLocal())) {
            storedIds.add(stored);
          }
        });
  }

  /**
   * Whether a store that has paths also has a subfolder's file, erased or live, under its name
   * alone.
   */
  private static boolean hasBareNames(
      ForeignSink sink, NestedFiles files, Collection<String> erasedNames) {
    AtomicBoolean found = new AtomicBoolean(!erasedNames.stream().allMatch(files::isAtTheTop));
    sink.store()
        .scan(
            raw -> {
              if (!found.get()) {
                bareName(sink, raw)
                    .filter(name -> !files.isAtTheTop(name) && files.anyIsNamed(name))
                    .ifPresent(name -> found.set(true));
              }
            });
    return found.get();
  }

  private void look(String stored, String id, Set<Hash> keys) {
    for (SourceLedger source : sources) {
      Hash key = source.keyOf(id);
      if (keys.contains(key)) {
        held.put(key, source);
        storedIds.add(stored);
      }
    }
    if (!mapped && unmatched.add(id) && unmatched.size() == Pagination.SIZE) {
      checkMapping();
    }
  }

  private void checkMapping() {
    for (SourceLedger source : sources) {
      mapped =
          mapped
              || !source
                  .read(tx -> tx.records().find(unmatched.stream().map(source::keyOf).toList()))
                  .isEmpty();
    }
    unmatched.clear();
  }

  /** The IDs of the records that it holds, as it spells them. */
  Set<String> storedIds() {
    return storedIds;
  }

  /** How many rows have no usable ID. */
  long skipped() {
    return skipped;
  }

  /** Whether it is empty, or has an ID that the ledger knows. */
  boolean isMapped() {
    return mapped || rows == 0;
  }

  /** How many of these records the store holds, by source name. */
  Map<String, Long> holds(List<Hash> keys) {
    return keys.stream()
        .flatMap(key -> Stream.ofNullable(held.get(key)))
        .collect(Collectors.groupingBy(SourceLedger::name, TreeMap::new, Collectors.counting()));
  }

  /** The result for records that the store does not hold, and whose rows no fix has removed. */
  ErasableCopy.ReadBack nothingFound() {
    return isMapped()
        ? around(
            ErasableCopy.ReadBack.clean(
                ErasableCopy.Check.QUERY,
                "",
                "The bytes in its files of rows that its owner has deleted."))
        : ErasableCopy.ReadBack.clean(
            ErasableCopy.Check.NONE,
            "Its IDs were read, and none is that of a record.",
            "It may hold the records under other IDs. The ledger knows none of its IDs, so its ID field or id_prefix may be wrong.");
  }

  /** Adds what this scan did and did not cover to the result for the store's files. */
  ErasableCopy.ReadBack around(ErasableCopy.ReadBack files) {
    return new ErasableCopy.ReadBack(
        true,
        files.checked(),
        ("Its IDs were read, and none is that of a record. " + files.verified()).strip(),
        files.notVerified()
            + " Rows outside the sink's filter"
            + (skipped == 0 ? "" : ", " + skipped + " rows with no usable ID")
            + ", and whatever its owner writes later.",
        files.walPosition());
  }
}
