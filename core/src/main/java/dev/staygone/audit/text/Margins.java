package dev.staygone.audit.text;

import dev.staygone.audit.text.RecordText.Match;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells what a pipeline put before or after a chunk, such as headings and metadata, from a first or
 * last line that was edited in the record.
 */
final class Margins {
  private static final Pattern LABELLED =
      Pattern.compile(
          "(?s)[\\s\\[(<*]{0,5}(\\w[\\w./-]{0,40}+(?: [\\w-]{1,20}+){0,3})\\**[:=](?!//)(.*)");
  private static final Pattern LOADER_LABEL =
      Pattern.compile(
          "(?i)file[_ ]?(?:path|name|type|size)|(?:creation|last_modified|last_accessed)_date|page(?:_label|_number)?|total_pages"
              + "|source|path|url|header_path|start_index|(?:doc|document|chunk)(?:_id|_index)?|passage|search_document|text|content|metadata");
  private static final Pattern INLINE_PREFIX = Pattern.compile("[^\\n]{1,200}?(?::|\\]| [|>-]) ");
  private static final Pattern BODY_LINE =
      Pattern.compile(
          "(?s)\\s*(?:[#*+>|-]|\\d+[.)] |\\p{Ll}[^/\\\\]*$).*|.*[.!?,;\u3002][\\W_]{0,4}");
  private static final int MOST_LINES = 20;

  /** The record's path and each part of it, with and without the extension. */
  private final Set<String> names = new HashSet<>();

  Margins(String path) {
    Stream.concat(Stream.of(path), Stream.of(path.split("/", -1)))
        .forEach(
            part -> {
              names.add(Letters.of(part).text());
              names.add(Letters.of(part.substring(0, Math.max(0, part.lastIndexOf('.')))).text());
            });
    names.remove("");
  }

  /** Whether a text starts with a line that is not part of a sentence. */
  static boolean hasOwnLine(String text) {
    return LABELLED.matcher(text).matches() || text.strip().contains("\n\n");
  }

  /** Nothing unless all of the chunk but its margins is in the record. */
  Optional<Match> judge(Alignment whole) {
    Rendering record = whole.rendering();
    List<String> added = new ArrayList<>();
    String rest = whole.text();
    while (added.size() < MOST_LINES) {
      String prefix = addedPrefix(rest.stripLeading(), record);
      if (prefix.isEmpty()) {
        break;
      }
      added.add(prefix);
      rest = rest.stripLeading().substring(prefix.length());
    }
    if (added.isEmpty()) {
      return judgeUnknown(whole);
    }
    Alignment body = Alignment.all(record, rest);
    if (body.chunk().isEmpty()) {
      boolean known = isNamed(added.get(added.size() - 1), record.outline()::has);
      return known ? Optional.of(Match.CURRENT) : Optional.empty();
    }
    if (!body.isWhole()) {
      return judgeUnknown(body);
    }
    return Optional.of(
        body.longest().stream()
            .filter(body::fits)
            .map(place -> judgeAdded(added, record, place.recordFrom()))
            .min(
                Comparator.comparingInt(List.of(Match.CURRENT, Match.UNSURE, Match.STALE)::indexOf))
            .orElse(Match.STALE));
  }

  /** The first line, or the start of it, if that is a heading, a name or a loader's metadata. */
  private String addedPrefix(String text, Rendering record) {
    String line = text.lines().findFirst().orElse("");
    if (isAdded(line, record)) {
      return line;
    }
    Matcher inline = INLINE_PREFIX.matcher(line);
    return inline.lookingAt() && isAdded(inline.group(), record) ? inline.group() : "";
  }

  private boolean isAdded(String line, Rendering record) {
    return isNamed(line, record.outline()::has) || isLoaderMetadata(line);
  }

  private static boolean isLoaderMetadata(String line) {
    Matcher labelled = LABELLED.matcher(line);
    if (!labelled.matches() || !LOADER_LABEL.matcher(labelled.group(1)).matches()) {
      return false;
    }
    String value = labelled.group(2).strip();
    return !value.contains(" ")
        || labelled.group(1).contains("_")
        || value.matches("[^.!?]{0,300}[/\\\\].{0,200}\\.\\w{1,5}");
  }

  /** Whether a line is nothing but headings and names, each perhaps with a label. */
  private boolean isNamed(String line, Predicate<String> isHeading) {
    if (line.length() > 1000) {
      return false;
    }
    Letters letters = Letters.of(line);
    BitSet reached = new BitSet();
    reached.set(0);
    for (int from = 0; from >= 0 && from < letters.length(); from = reached.nextSetBit(from + 1)) {
      int words = 0;
      for (int to = from; to < letters.length(); ) {
        to = letters.nextWord(to);
        String part = letters.text(from, to);
        boolean label =
            ++words <= 2
                && to < letters.length()
                && letters.hasGap(to, Letters.LABEL)
                && (from == 0 || letters.hasGap(from, Letters.PUNCTUATION))
                && line.contains(":");
        if (label || names.contains(part) || isHeading.test(part)) {
          reached.set(to);
        }
      }
    }
    return reached.get(letters.length());
  }

  private Match judgeAdded(List<String> added, Rendering record, int bodyStart) {
    Letters letters = record.letters();
    String last = Letters.of(added.get(added.size() - 1)).text();
    int wordBefore = letters.wordStart(Math.max(0, bodyStart - 1));
    if (!last.isEmpty()
        && !letters.text().startsWith(last, bodyStart - last.length())
        && letters.text().startsWith(last, wordBefore - last.length())
        && letters.startsLine(wordBefore - last.length())) {
      return Match.STALE;
    }
    Set<String> above = record.outline().above(bodyStart);
    Match verdict = Match.CURRENT;
    for (String line : added) {
      if (hasEditedTwin(line, letters, bodyStart - 200, bodyStart)) {
        return Match.STALE;
      }
      if (!isNamed(line, above::contains) && !isLoaderMetadata(line)) {
        if (line.startsWith("#")) {
          return Match.STALE;
        }
        verdict = Match.UNSURE;
      }
    }
    return verdict;
  }

  /** Whether a line in this part of the record has the same label, and none has the same value. */
  private static boolean hasEditedTwin(String line, Letters record, int from, int to) {
    Matcher labelled = LABELLED.matcher(line);
    if (!labelled.matches()
        || labelled.group(2).isBlank()
        || line.contains("/")
        || line.contains("\\")
        || record.text(from, to).contains(Letters.of(line).text())) {
      return false;
    }
    String label = Letters.of(labelled.group(1)).text();
    return IntStream.range(Math.max(0, from), Math.min(to, record.length()))
        .anyMatch(
            at ->
                record.startsLine(at)
                    && record.text().startsWith(label, at)
                    && record.hasGap(at + label.length(), Letters.LABEL));
  }

  /** Judges the lines around the longest part that is in the record. */
  private Optional<Match> judgeUnknown(Alignment alignment) {
    Letters chunk = alignment.chunk();
    Letters record = alignment.rendering().letters();
    Alignment.Stretch part = alignment.longest().stream().findFirst().orElse(null);
    if (part == null || alignment.isWhole()) {
      return Optional.empty();
    }
    int from = part.from();
    while (from < part.to() && !chunk.startsLine(from) && !chunk.hasGap(from, Letters.LABEL)) {
      from++;
    }
    int to = part.to();
    while (to > from && !chunk.startsLine(to)) {
      to--;
    }
    if (to - from < 12) {
      return Optional.empty();
    }
    int recordFrom = Math.min(record.length(), part.recordFrom() + from - part.from());
    int recordTo = Math.max(0, part.recordTo() - (part.to() - to));
    List<String> before =
        alignment.text(0, from).lines().filter(line -> !Letters.of(line).isEmpty()).toList();
    List<String> after =
        alignment
            .text(to, chunk.length())
            .lines()
            .filter(line -> !Letters.of(line).isEmpty())
            .toList();
    if (!chunk.startsLine(from)
        && record.hasGap(recordFrom, Letters.LABEL)
        && !record.startsLine(recordFrom)) {
      return Optional.empty();
    }
    int nearFrom = recordFrom - from - 40;
    int nearTo = recordTo + chunk.length() - to + 40;
    Set<String> above = alignment.rendering().outline().above(recordFrom);
    if (before.size() + after.size() > MOST_LINES
        || before.stream()
            .anyMatch(
                line ->
                    !isNamed(line, above::contains)
                        && wasInRecord(line, record, nearFrom, recordFrom))
        || after.stream()
            .anyMatch(
                line ->
                    !LABELLED.matcher(line).matches()
                        || wasInRecord(line, record, recordTo, nearTo))) {
      return Optional.empty();
    }
    boolean explained =
        before.isEmpty() && after.stream().allMatch(line -> isAdded(line, alignment.rendering()));
    return Optional.of(explained ? Match.CURRENT : Match.UNSURE);
  }

  /** Whether a line reads as body text, or resembles the part of the record where it would be. */
  private static boolean wasInRecord(String line, Letters record, int from, int to) {
    if (Overlap.readsAsSummary(line) || isLoaderMetadata(line)) {
      return hasEditedTwin(line, record, from, to);
    }
    List<String> words = Letters.of(line).words();
    Set<String> near = new HashSet<>();
    for (int at = record.wordStart(Math.max(0, from));
        at < Math.min(to, record.length());
        at = record.nextWord(at)) {
      near.add(record.text(at, record.nextWord(at)));
    }
    boolean labelled = LABELLED.matcher(line).matches();
    return hasEditedTwin(line, record, from, to)
        || words.stream().filter(near::contains).count() * 2 >= words.size()
        || (!labelled && (words.size() > 12 || BODY_LINE.matcher(line).matches()))
        || (labelled && words.size() > 6 && line.strip().endsWith("."));
  }
}
