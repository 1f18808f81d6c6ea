package dev.staygone.audit.text;

import dev.staygone.audit.text.RecordText.Match;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares chunks with a CSV file, whose rows a loader may print as {@code column: value}. */
final class CsvComparison extends StructuredComparison {
  /** Splitters leave a row of this length in one piece. */
  private static final int SHORT_ROW = 200;

  private static final int MOST_SELECTIONS = 6;

  private final String text;
  private final char delimiter;
  private final List<String> header = new ArrayList<>();
  private final Rendering raw;
  private final Map<List<String>, Rendering> labelled = new HashMap<>();
  private @Nullable Rendering values;

  CsvComparison(String text, Margins margins) {
    super(margins);
    this.text = text;
    String first = text.lines().findFirst().orElse("");
    delimiter =
        Collections.max(
            List.of(',', ';', '\t', '|'), Comparator.comparingLong(c -> count(first, c)));
    readRows(
        row -> {
          row.forEach(name -> header.add(name.replace("\ufeff", "").strip()));
          return false;
        });
    raw = new Rendering(text);
  }

  @Override
  public int length() {
    return raw.letters().length();
  }

  @Override
  public List<Rendering> renderings(String chunk) {
    return Stream.concat(Stream.of(raw), labelled(columnsOf(chunk)).stream()).toList();
  }

  @Override
  public Match match(String chunk) {
    List<String> columns = columnsOf(chunk);
    if (!columns.isEmpty()) {
      return matchLabelled(chunk, columns);
    }
    if (Alignment.first(raw, chunk).fits()) {
      return Match.CURRENT;
    }
    String first = chunk.strip().lines().findFirst().orElse("");
    boolean headed = Letters.of(first).text().equals(Letters.of(String.join(" ", header)).text());
    String rows = headed ? chunk.strip().substring(first.length()) : chunk;
    Alignment alignment = Alignment.first(values(), retyped(rows));
    if (alignment.fits()) {
      return Match.CURRENT;
    }

    // A loader that took another delimiter prints the whole header as one label.
    return judgeDifference(alignment, hasDelimitedRow(rows) && !rows.contains(": "));
  }

  @Override
  public boolean hasFieldSyntax(String chunk) {
    return !columnsOf(chunk).isEmpty() || hasDelimitedRow(chunk);
  }

  private boolean hasDelimitedRow(String rows) {
    return header.size() > 1
        && rows.lines()
            .anyMatch(
                line ->
                    !line.strip().endsWith(".")
                        && Math.max(count(line, delimiter), count(line, ',')) == header.size() - 1);
  }

  private Match matchLabelled(String chunk, List<String> columns) {
    if (Alignment.first(raw, chunk).fits()) {
      return Match.CURRENT;
    }
    Rendering everyColumn = labelled(header).orElseThrow();
    Alignment alignment = Alignment.first(everyColumn, retyped(chunk));
    if (alignment.fits()) {
      return columns.equals(header) && lastValueGrew(everyColumn, chunk)
          ? Match.STALE
          : Match.CURRENT;
    }
    Rendering selected = labelled(columns).orElse(null);
    if (selected == null) {
      return Match.UNSURE;
    }
    Alignment ofSelected = Alignment.first(selected, retyped(chunk));
    if (ofSelected.fits()) {
      return Match.CURRENT;
    }
    // Without a label on every line, some of the chunk may be a template's, or another column's.
    boolean plain = chunk.lines().allMatch(line -> line.isBlank() || columnOf(line).isPresent());
    return plain ? Match.STALE : judgeDifference(alignment, false);
  }

  /** A splitter that cuts at a fixed size leaves a chunk of a round length. */
  private static boolean lastValueGrew(Rendering rows, String chunk) {
    if (chunk.length() > SHORT_ROW || chunk.length() % 10 == 0 || chunk.length() % 16 == 0) {
      return false;
    }
    Letters record = rows.letters();
    return Alignment.all(rows, retyped(chunk)).longest().stream()
        .map(Alignment.Stretch::recordTo)
        .allMatch(end -> !record.startsLine(end) && record.startsLine(record.nextWord(end)));
  }

  private List<String> columnsOf(String chunk) {
    return chunk.lines().flatMap(line -> columnOf(line).stream()).distinct().toList();
  }

  private Optional<String> columnOf(String line) {
    String bare = line.replace("\ufeff", "").strip();
    return header.stream()
        .filter(name -> bare.startsWith(name + ":"))
        .findFirst()
        .filter(
            name ->
                header.stream()
                    .noneMatch(other -> bare.indexOf(" " + other + ": ", name.length()) > 0));
  }

  private Optional<Rendering> labelled(List<String> columns) {
    if (columns.isEmpty()
        || (labelled.size() >= MOST_SELECTIONS
            && !labelled.containsKey(columns)
            && !columns.equals(header))) {
      return Optional.empty();
    }
    return Optional.of(labelled.computeIfAbsent(columns, this::render));
  }

  private Rendering render(List<String> columns) {
    int[] indexes =
        columns.equals(header)
            ? IntStream.range(0, header.size()).toArray()
            : columns.stream().mapToInt(header::indexOf).toArray();
    StringBuilder lines = new StringBuilder();
    readRows(
        row -> {
          for (int index : indexes) {
            lines
                .append(header.get(index))
                .append(": ")
                .append(index < row.size() ? row.get(index) : "")
                .append('\n');
          }
          return true;
        });
    return new Rendering(retyped(lines.toString()));
  }

  private Rendering values() {
    if (values == null) {
      StringBuilder lines = new StringBuilder();
      readRows(
          row -> {
            row.forEach(value -> lines.append(value).append('\n'));
            return true;
          });
      values = new Rendering(retyped(lines.toString()));
    }
    return values;
  }

  /** Gives rows for as long as they are accepted. A line break in a value becomes a space. */
  private void readRows(Predicate<List<String>> rows) {
    List<String> row = new ArrayList<>();
    StringBuilder value = new StringBuilder();
    boolean quoted = false;
    boolean mayQuote = true;
    for (int at = 0; at <= text.length(); at++) {
      char c = at < text.length() ? text.charAt(at) : '\n';
      boolean lineEnd = c == '\n' || c == '\r';
      if (c == '"' && (quoted || mayQuote)) {
        quoted = !quoted;
        mayQuote = true;
      } else if ((quoted && at < text.length()) || !(lineEnd || c == delimiter)) {
        value.append(lineEnd ? ' ' : c);
        mayQuote = c == '\ufeff';
      } else {
        if (!lineEnd || !row.isEmpty() || !value.isEmpty()) {
          row.add(value.toString());
        }
        value.setLength(0);
        mayQuote = true;
        if (lineEnd && !row.isEmpty()) {
          if (!rows.test(row)) {
            return;
          }
          row.clear();
        }
      }
    }
  }

  private static long count(String line, char c) {
    return line.chars().filter(other -> other == c).count();
  }
}
