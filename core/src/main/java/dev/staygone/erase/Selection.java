package dev.staygone.erase;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.staygone.gate.State;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.RecordTraces;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Names;
import dev.staygone.spi.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records that a request would erase, by source and key. It lives only in memory, since it has
 * their IDs.
 */
public record Selection(
    ErasureLog.Basis basis,
    @Nullable String subject,
    Map<SourceLedger, Map<Hash, String>> records,
    List<String> warnings) {
  /**
   * What a request would do.
   *
   * @param held how many of the records the ledger has anything of. The others are only barred.
   */
  public record Preview(long records, long held, List<Entry> matches, List<String> warnings) {}

  /** One record. Its state is null where it has no row of its own. */
  public record Entry(String source, String id, @Nullable State state, boolean held) {
    public String standing() {
      return state != null
          ? Names.of(state)
          : held ? "waits for review" : "never seen, so it would only be barred";
    }
  }

  public Preview preview() {
    List<Entry> entries = new ArrayList<>();
    records.forEach(
        (source, ids) ->
            LedgerCopies.pages(ids.keySet())
                .forEach(
                    page ->
                        source.read(
                            tables -> {
                              Map<Hash, LedgerRecord> rows = tables.records().find(page);
                              Set<Hash> held = new RecordTraces(tables).holding(page);
                              page.forEach(
                                  key ->
                                      entries.add(
                                          new Entry(
                                              source.name(),
                                              requireNonNull(ids.get(key)),
                                              Optional.ofNullable(rows.get(key))
                                                  .map(LedgerRecord::state)
                                                  .orElse(null),
                                              held.contains(key))));
                              return page;
                            })));
    return new Preview(
        entries.size(), entries.stream().filter(Entry::held).count(), entries, warnings);
  }

  /** A request's own words are kept for good, and go into its receipt. */
  void refuseInWords(Operator operator) {
    String words = requireNonNullElse(operator.reason(), "").toLowerCase(Locale.ROOT);
    Stream<String> names =
        Stream.concat(
            Stream.ofNullable(subject),
            records.values().stream().flatMap(ids -> ids.values().stream()));
    // A short ID would be found in any ticket's number.
    if (names
        .map(String::strip)
        .anyMatch(name -> name.length() > 5 && words.contains(name.toLowerCase(Locale.ROOT)))) {
      throw Problem.badInput(
          "The reason names what is to be erased, and it would be kept for good.",
          "Give a ticket's number instead.");
    }
  }
}
