package dev.staygone.erase;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What one search for a text has found so far. It keeps no more records than one request can erase.
 */
final class MentionHits {
  private final Map<Hash, Hit> hits = new HashMap<>();
  private final List<Mentions.Gap> gaps = new ArrayList<>();
  private final int most;
  private boolean overflowed;

  private static final class Hit {
    final SourceLedger source;
    final List<String> places = new ArrayList<>(2);
    @Nullable String id;
    Phrase.Fit fit = Phrase.Fit.NONE;

    Hit(SourceLedger source) {
      this.source = source;
    }
  }

  MentionHits(int most) {
    this.most = most;
  }

  /** The ID is null where a store gives only the key. */
  void add(SourceLedger source, Hash key, @Nullable String id, String place, Phrase.Fit fit) {
    if (fit == Phrase.Fit.NONE) {
      return;
    }
    if (hits.size() == most && !hits.containsKey(key)) {
      overflowed = true;
      return;
    }
    Hit hit = hits.computeIfAbsent(key, first -> new Hit(source));
    hit.id = hit.id == null ? id : hit.id;
    hit.fit = hit.fit.or(fit);
    if (!hit.places.contains(place)) {
      hit.places.add(place);
    }
  }

  boolean lacksAnId() {
    return hits.values().stream().anyMatch(hit -> hit.id == null);
  }

  void name(Hash key, String id) {
    Hit hit = hits.get(key);
    if (hit != null && hit.id == null) {
      hit.id = id;
    }
  }

  void gap(String name, String detail, boolean failed) {
    gaps.add(new Mentions.Gap(name, detail, failed));
  }

  Mentions.Found found() {
    List<Mentions.Mention> records = new ArrayList<>();
    Map<SourceLedger, Set<Hash>> bySource = new TreeMap<>(Comparator.comparing(SourceLedger::name));
    hits.forEach(
        (key, hit) -> bySource.computeIfAbsent(hit.source, first -> new HashSet<>()).add(key));
    bySource.forEach((source, keys) -> describe(source, keys, records));
    records.sort(
        Comparator.comparing(Mentions.Mention::source)
            .thenComparing(Mentions.Mention::partOfWord)
            .thenComparing(Mentions.Mention::id));
    if (overflowed) {
      gap(
          "further records",
          "More than "
              + most
              + " records hold the text, which is all that one request can erase. Erase these, and search again.",
          true);
    }
    return new Mentions.Found(records, gaps);
  }

  private void describe(SourceLedger source, Set<Hash> keys, List<Mentions.Mention> into) {
    Set<String> nameless = new TreeSet<>();
    KeyPages.of(keys)
        .forEach(
            page -> {
              Map<Hash, LedgerRecord> rows = source.read(tx -> tx.records().find(page));
              for (Hash key : page) {
                Hit hit = requireNonNull(hits.get(key));
                LedgerRecord row = rows.get(key);
                String id = hit.id == null && row != null ? row.id() : hit.id;
                if (id == null
                    || (row != null && row.state() == LifecycleState.ERASED)
                    || !source.keyOf(id).equals(key)) {
                  nameless.addAll(hit.places);
                } else {
                  into.add(
                      new Mentions.Mention(
                          source.name(),
                          id,
                          key,
                          row == null ? null : row.state(),
                          hit.places,
                          hit.fit == Phrase.Fit.WITHIN_A_WORD));
                }
              }
            });
    if (!nameless.isEmpty()) {
      gap(
          "source " + source.name(),
          "The text is also in records that were erased or have no ID, in: %s. Run 'staygone erasures resume', and 'staygone audit %s --fix'."
              .formatted(String.join(", ", nameless), source.name()),
          true);
    }
  }
}
