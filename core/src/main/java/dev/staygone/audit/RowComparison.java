package dev.staygone.audit;

import static java.util.Objects.requireNonNull;

import dev.staygone.audit.text.ExtraText;
import dev.staygone.audit.text.RecordText;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Compares one record's rows with its text, and decides which are stale and which are duplicates.
 *
 * <p>A document can repeat a passage, so a chunk keeps as many copies as the text has. But if some
 * chunk has more than that, and the counts of all share a factor, the record was indexed that many
 * times, and each chunk keeps its share.
 */
final class RowComparison {
  private static final Pattern DIGITS = Pattern.compile("\\d+");

  private final RecordRows rows;
  private final RecordText text;
  private final Predicate<ExtraTextCensus.Sample> wasRemoved;
  private final Siblings siblings = new Siblings();
  private final Counts counts;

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
    final String metadata;
    final @Nullable ExtraText extra;
    private final RecordText.Match byText;
    long seen;
    private int accountedFor;

    Group(Hash digest, ForeignStore.Row row) {
      this.digest = digest;
      this.chunk = row.text();
      this.metadata = row.metadata();
      this.byText = chunk == null ? RecordText.Match.UNSURE : text.match(chunk);
      this.extra =
          chunk == null || byText == RecordText.Match.CURRENT
              ? null
              : text.extraText(chunk).orElse(null);
    }

    /** Whether it is stale unless the pipeline derived it. */
    boolean isInDoubt() {
      return byText == RecordText.Match.STALE && extra != null;
    }

    RecordText.Match match() {
      return isInDoubt() && !wasRemoved.test(siblings.sample(this))
          ? RecordText.Match.UNSURE
          : byText;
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

  /** What the record's rows, taken together, say about one with extra text. */
  private static final class Siblings {
    /** Two are enough to show that the current rows' metadata varies. */
    private final Set<String> currentMetadata = new HashSet<>();

    private long withExtra;
    private long withoutExtra;
    private long currentLength;
    private boolean anyAnchored;

    void add(Group group) {
      if (group.extra != null) {
        withExtra++;
        anyAnchored |= group.extra.isAnchored();
      } else {
        withoutExtra++;
      }
      if (group.byText == RecordText.Match.CURRENT) {
        currentLength += requireNonNull(group.chunk).length();
        if (currentMetadata.size() < 2) {
          currentMetadata.add(withoutNumbers(group.metadata));
        }
      }
    }

    ExtraTextCensus.Sample sample(Group group) {
      ExtraText extra = requireNonNull(group.extra);
      ExtraTextCensus.Metadata metadata =
          currentMetadata.size() != 1
              ? ExtraTextCensus.Metadata.UNKNOWN
              : currentMetadata.contains(withoutNumbers(group.metadata))
                  ? ExtraTextCensus.Metadata.SAME
                  : ExtraTextCensus.Metadata.OTHER;
      // A record's only chunk may have lost its first or last paragraph.
      boolean everyRow = withoutExtra == 0 && (withExtra > 1 || !extra.isAnchored());
      return new ExtraTextCensus.Sample(extra, metadata, everyRow);
    }

    /** Numbers are mostly a chunk's position. */
    private static String withoutNumbers(String metadata) {
      return DIGITS.matcher(metadata).replaceAll("");
    }
  }

  private final class Counts {
    final Set<ExtraTextCensus.Sample> samples = new HashSet<>();
    long current;
    long stale;
    long unsure;
    long possiblyDerived;

    /** The rows that have a text and are not stale, and the greatest factor of their counts. */
    long countable;

    long factor;
    long staleFactor;
    long surplus;
    boolean hasExcess;

    void add(Group group) {
      RecordText.Match match = group.match();
      switch (match) {
        case CURRENT -> current += group.seen;
        case STALE -> stale += group.seen;
        case UNSURE -> unsure += group.seen;
      }
      if (group.extra != null) {
        samples.add(siblings.sample(group));
      }
      possiblyDerived += group.isInDoubt() && match == RecordText.Match.UNSURE ? group.seen : 0;
      if (match == RecordText.Match.STALE) {
        staleFactor = gcd(staleFactor, group.seen);
      } else if (group.chunk != null) {
        countable += group.seen;
        factor = gcd(factor, group.seen);
        hasExcess |= group.excess() > 0;
        // The text cannot tell how often a chunk occurs that was not found in it.
        surplus += match == RecordText.Match.CURRENT ? group.excess() : 0;
      }
    }
  }

  /** The predicate decides about rows that are either stale or derived. */
  RowComparison(RecordRows rows, RecordText text, Predicate<ExtraTextCensus.Sample> wasRemoved) {
    this.rows = rows;
    this.text = text;
    this.wasRemoved = wasRemoved;
    Counts first = new Counts();
    walk(
        (group, row) -> {},
        group -> {
          siblings.add(group);
          first.add(group);
        });
    // A row with extra text can be judged only once all the others are known.
    counts = siblings.withExtra == 0 ? first : new Counts();
    if (siblings.withExtra > 0) {
      walk((group, row) -> {}, counts::add);
    }
  }

  /** A record whose rows hold little of its text, such as a label, is no example of a plain one. */
  void addTo(ExtraTextCensus census) {
    if (siblings.withExtra > 0 || siblings.currentLength * 4 > text.length()) {
      census.add(text.length(), counts.samples);
    }
  }

  private void walk(BiConsumer<Group, ForeignStore.Row> eachRow, Consumer<Group> eachGroup) {
    AtomicReference<@Nullable Group> open = new AtomicReference<>();
    rows.forEach(
        (digest, row) -> {
          Group group = open.get();
          if (group == null || !group.digest.equals(digest)) {
            Optional.ofNullable(group).ifPresent(eachGroup);
            group = new Group(digest, row);
            open.set(group);
          }
          group.seen++;
          eachRow.accept(group, row);
        });
    Optional.ofNullable(open.get()).ifPresent(eachGroup);
  }

  private static long gcd(long one, long other) {
    return BigInteger.valueOf(one).gcd(BigInteger.valueOf(other)).longValue();
  }

  /** Stale rows are evidence too, and the only one if the rest of the record repeats itself. */
  private long timesIndexed() {
    return counts.hasExcess
        ? counts.factor
        : counts.staleFactor > 0 ? gcd(counts.factor, counts.staleFactor) : 1;
  }

  void forEach(Visitor visitor) {
    walk((group, row) -> visitor.accept(fateOfLatest(group), group.digest, row), group -> {});
  }

  private Fate fateOfLatest(Group group) {
    RecordText.Match match = group.match();
    if (match == RecordText.Match.STALE) {
      return Fate.STALE;
    }
    boolean duplicate =
        timesIndexed() > 1
            ? group.chunk != null && (group.seen - 1) % timesIndexed() != 0
            : match == RecordText.Match.CURRENT && group.excess() > 0;
    return duplicate ? Fate.DUPLICATE : Fate.KEPT;
  }

  FetchRequest record() {
    return rows.record();
  }

  /** Whether a row has some of the record's text, if only beside a generated line. */
  boolean sharesText() {
    return counts.current > 0 || siblings.anyAnchored;
  }

  long current() {
    return counts.current;
  }

  long stale() {
    return counts.stale;
  }

  long unsure() {
    return counts.unsure;
  }

  /** The unsure rows that would be stale if it were known that the pipeline derives no text. */
  long possiblyDerived() {
    return counts.possiblyDerived;
  }

  long duplicates() {
    return timesIndexed() > 1
        ? counts.countable - counts.countable / timesIndexed()
        : counts.surplus;
  }
}
