package dev.staygone.erase;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.State;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.RecordTraces;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Twins;
import dev.staygone.spi.Content;
import dev.staygone.spi.Hash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Chooses records by their IDs, and the same records in the other sources at their location. */
final class IdSearch {
  private final Map<Integer, Selection.Part> parts = new LinkedHashMap<>();
  private final List<Selection.Gap> gaps = new ArrayList<>();
  private final List<NearMatch> near = new ArrayList<>();
  private long missed;

  private IdSearch() {}

  /** Takes each source with its IDs by key. */
  static Selection select(Map<SourceLedger, Map<Hash, String>> named) {
    IdSearch search = new IdSearch();
    named.forEach((source, ids) -> search.part(source).ids().putAll(ids));
    named.forEach(
        (source, ids) ->
            source.read(Tables::twins).all().forEach(twin -> search.follow(source, ids, twin)));
    named.forEach(search::noteMissed);
    return new Selection(
        null,
        List.copyOf(search.parts.values()),
        search.gaps.stream().distinct().toList(),
        search.missed,
        search.near.stream().limit(NearMatch.MOST).toList());
  }

  /** The ID under which the ledger has a record or a held change with this key. */
  static Optional<String> idOf(Tables tables, Hash key) {
    return tables
        .records()
        .find(key)
        .filter(row -> row.state() != State.ERASED)
        .map(LedgerRecord::id)
        .or(() -> tables.holds().of(key).stream().map(Holds.Hold::id).findFirst());
  }

  private Selection.Part part(SourceLedger source) {
    return parts.computeIfAbsent(
        source.id(), id -> new Selection.Part(source, new TreeMap<>(), tables -> Set.of()));
  }

  /**
   * Two accounts of one service can share a location and their IDs, and an erasure cannot be
   * undone. So a twin's record with other content is left, and the receipt names its source.
   */
  private void follow(SourceLedger source, Map<Hash, String> ids, Twins.Twin twin) {
    SourceLedger other = twin.source();
    if (!twin.sameIds()) {
      gaps.add(new Selection.Gap(other, ErasureLog.Omission.OTHER_IDS, null));
      return;
    }
    Selection.Part part = part(other);
    Map<Hash, String> theirs = new HashMap<>();
    ids.values().forEach(id -> theirs.put(other.keyOf(id), id));
    Set<Hash> absent = new HashSet<>(theirs.keySet());
    long different = 0;
    for (Hash key : held(other, theirs.keySet())) {
      absent.remove(key);
      String id = requireNonNull(theirs.get(key));
      Optional<Content> content = contentOf(other, key);
      if (content.isEmpty()
          || contentOf(source, source.keyOf(id))
              .filter(ours -> isSame(ours, content.get()))
              .isPresent()) {
        part.ids().put(key, id);
      } else if (!part.ids().containsKey(key)) {
        different++;
      }
    }
    if (different > 0) {
      gaps.add(new Selection.Gap(other, ErasureLog.Omission.OTHER_CONTENT, different));
    }
    parts.put(
        other.id(),
        new Selection.Part(
            other,
            part.ids(),
            tables -> {
              Set<Hash> late = new HashSet<>(part.latecomers().apply(tables));
              late.addAll(new RecordTraces(tables).holding(absent));
              return late;
            }));
  }

  private static Optional<Content> contentOf(SourceLedger source, Hash key) {
    return source.read(
        tables ->
            tables
                .records()
                .find(key)
                .filter(row -> row.revision() != 0)
                .map(row -> tables.pictures().of(row).content()));
  }

  private static boolean isSame(Content one, Content other) {
    if (one instanceof Content.Document a && other instanceof Content.Document b) {
      return Arrays.equals(a.bytes(), b.bytes());
    }
    return one.equals(other);
  }

  private void noteMissed(SourceLedger source, Map<Hash, String> ids) {
    Set<Hash> unknown = new TreeSet<>(ids.keySet());
    unknown.removeAll(held(source, ids.keySet()));
    // A request that is repeated is no slip.
    LedgerCopies.pages(unknown)
        .forEach(
            page ->
                source
                    .read(tables -> tables.records().find(page))
                    .keySet()
                    .forEach(unknown::remove));
    missed += unknown.size();
    if (!unknown.isEmpty()) {
      near.addAll(
          NearIds.of(
              source,
              unknown.stream().map(key -> requireNonNull(ids.get(key))).toList(),
              this::isChosen));
    }
  }

  private boolean isChosen(NearMatch match) {
    return parts.values().stream()
        .anyMatch(
            part ->
                part.source().name().equals(match.source())
                    && part.ids().containsKey(part.source().keyOf(requireNonNull(match.id()))));
  }

  private static Set<Hash> held(SourceLedger source, Set<Hash> keys) {
    return LedgerCopies.pages(keys)
        .flatMap(page -> source.read(tables -> new RecordTraces(tables).holding(page)).stream())
        .collect(Collectors.toSet());
  }
}
