package dev.staygone.audit;

import dev.staygone.audit.text.RecordText;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import java.math.BigInteger;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares one record's rows with its text, and decides which are stale and which are duplicates.
 *
 * <p>A document can repeat a passage, so a chunk keeps as many copies as the text has. But if some
 * chunk has more than that, and the counts of all share a factor, the record was indexed that many
 * times, and each chunk keeps its share.
 */
final class RowComparison {
  private final RecordRows rows;
  private final RecordText text;
  private long current;
  private long stale;
  private long unsure;

  /** The rows that have a text and are not stale, and the greatest factor of their counts. */
  private long countable;

  private long factor;
  private long surplus;
  private boolean hasExcess;

  /** What should become of a row. */
  enum Fate {
    KEPT,
    STALE,
    DUPLICATE
  }

  /** Receives each row. */
  interface Visitor {
    void accept(Fate fate, Hash digest, ForeignStore.Row row);
  }

  /** Equal rows, and how many of them were seen so far. */
  private final class Group {
    final Hash digest;
    final @Nullable String chunk;
    final RecordText.Match match;
    long seen;
    private int accountedFor;

    Group(Hash digest, @Nullable String chunk) {
      this.digest = digest;
      this.chunk = chunk;
      this.match = chunk == null ? RecordText.Match.UNSURE : text.match(chunk);
    }

    /** How many of those seen the text does not account for. */
    long excess() {
      if (chunk == null || seen == 1) {
        return 0;
      }
      accountedFor = accountedFor > 0 ? accountedFor : Math.max(1, text.occurrences(chunk));
      return Math.max(0, seen - accountedFor);
    }
  }

  RowComparison(RecordRows rows, RecordText text) {
    this.rows = rows;
    this.text = text;
    walk((group, row) -> {}, this::count);
  }

  private void walk(BiConsumer<Group, ForeignStore.Row> eachRow, Consumer<Group> eachGroup) {
    AtomicReference<@Nullable Group> open = new AtomicReference<>();
    rows.forEach(
        (digest, row) -> {
          Group group = open.get();
          if (group == null || !group.digest.equals(digest)) {
            Optional.ofNullable(group).ifPresent(eachGroup);
            group = new Group(digest, row.text());
            open.set(group);
          }
          group.seen++;
          eachRow.accept(group, row);
        });
    Optional.ofNullable(open.get()).ifPresent(eachGroup);
  }

  private void count(Group group) {
    switch (group.match) {
      case CURRENT -> current += group.seen;
      case STALE -> stale += group.seen;
      case UNSURE -> unsure += group.seen;
    }
    if (group.chunk != null && group.match != RecordText.Match.STALE) {
      countable += group.seen;
      factor = BigInteger.valueOf(factor).gcd(BigInteger.valueOf(group.seen)).longValue();
      hasExcess |= group.excess() > 0;
      // The text cannot tell how often a chunk occurs that was not found in it.
      surplus += group.match == RecordText.Match.CURRENT ? group.excess() : 0;
    }
  }

  private boolean wasIndexedAgain() {
    return hasExcess && factor > 1;
  }

  void forEach(Visitor visitor) {
    walk((group, row) -> visitor.accept(fateOfLatest(group), group.digest, row), group -> {});
  }

  private Fate fateOfLatest(Group group) {
    if (group.match == RecordText.Match.STALE) {
      return Fate.STALE;
    }
    boolean duplicate =
        wasIndexedAgain()
            ? group.chunk != null && (group.seen - 1) % factor != 0
            : group.match == RecordText.Match.CURRENT && group.excess() > 0;
    return duplicate ? Fate.DUPLICATE : Fate.KEPT;
  }

  FetchRequest record() {
    return rows.record();
  }

  long current() {
    return current;
  }

  long stale() {
    return stale;
  }

  long unsure() {
    return unsure;
  }

  long duplicates() {
    return wasIndexedAgain() ? countable - countable / factor : surplus;
  }
}
