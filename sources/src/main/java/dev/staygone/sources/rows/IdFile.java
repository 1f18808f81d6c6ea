package dev.staygone.sources.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Ids;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.LineNumberReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A list of IDs: a table with the field {@code id}, a .txt file with one on each line, or what
 * {@code mentions} printed.
 */
public final class IdFile {
  public static final String MENTIONS_HEADER = "source,id,state,found_in,key";

  private static final String FIELD = "id";
  private static final Pattern MENTIONS_JSON =
      Pattern.compile("\\s*\\{\\s*\"records\"\\s*:\\s*\\[");

  private IdFile() {}

  /** One ID, with the row's fields {@code source} and {@code key} where it has them. */
  public record Entry(String id, @Nullable String source, @Nullable Hash key) {}

  /** Throws if the file has no IDs, or more than this many. */
  public static List<Entry> read(Path file, int most) {
    List<Entry> ids = new ArrayList<>();
    Consumer<Entry> add =
        id -> {
          if (ids.size() == most) {
            throw Problem.badInput(
                file + " has more than " + most + " IDs.", "Split it into several.");
          }
          ids.add(id);
        };
    TextFile text = TextFile.open(file, UTF_8);
    if (MENTIONS_JSON.matcher(text.head()).lookingAt()) {
      readRows(new JsonRows(text, List.of(FIELD)).within("records", Integer.MAX_VALUE, true), add);
    } else if (file.toString().toLowerCase(Locale.ROOT).endsWith(".txt")
        && !text.head().startsWith(MENTIONS_HEADER)) {
      readLines(text, id -> add.accept(new Entry(id, null, null)));
    } else {
      text.close();
      readRows(Rows.open(file, FIELD), add);
    }
    if (ids.isEmpty()) {
      throw Problem.badInput(file + " has no ID.", "Check that it is the right file.");
    }
    return ids;
  }

  private static void readRows(Rows rows, Consumer<Entry> entries) {
    try (rows) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        entries.accept(
            new Entry(
                row.id(FIELD),
                optional(row, "source").orElse(null),
                optional(row, "key")
                    .flatMap(key -> Hash.parse(key.toLowerCase(Locale.ROOT)))
                    .orElse(null)));
      }
    }
  }

  private static Optional<String> optional(Row row, String name) {
    return Optional.ofNullable(row.isUnique(name) ? row.text(name) : null)
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  /** Refuses any line that is ambiguous, since a misread ID would silently match no record. */
  private static void readLines(TextFile text, Consumer<String> ids) {
    try {
      // This reader turns every kind of line break into \n.
      LineNumberReader lines = new LineNumberReader(text.reader());
      long number = 0;
      boolean first = true;
      for (String line = next(lines); line != null; line = next(lines)) {
        number++;
        if (line.isBlank() && line.length() <= Ids.MAX_LENGTH) {
          continue;
        }
        String doubt = ambiguityIn(line, first);
        if (doubt != null) {
          throw text.problem(
              number,
              doubt,
              "Keep only an ID on each line, or save the file as .csv with the header id.");
        }
        ids.accept(line);
        first = false;
      }
    } catch (IOException e) {
      throw text.failure(e);
    } finally {
      text.close();
    }
  }

  /** Stops just past the longest valid ID, so that memory is bounded for a line of any length. */
  private static @Nullable String next(LineNumberReader lines) throws IOException {
    StringBuilder line = new StringBuilder();
    int c = lines.read();
    for (; c != -1 && c != '\n' && line.length() <= Ids.MAX_LENGTH; c = lines.read()) {
      line.append((char) c);
    }
    return c == -1 && line.isEmpty() ? null : line.toString();
  }

  private static @Nullable String ambiguityIn(String line, boolean first) {
    if (first && line.strip().equalsIgnoreCase(FIELD)) {
      return "it could be a header or an ID";
    }
    if (!line.equals(line.strip()) || line.contains("\t") || line.startsWith("\"")) {
      return "the ID has a tab, or spaces or quotes around it";
    }
    return Ids.flaw(line);
  }
}
