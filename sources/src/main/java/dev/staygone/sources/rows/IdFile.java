package dev.staygone.sources.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Ids;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.io.LineNumberReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A list of IDs: a table with the field {@code id}, or a .txt file with one on each line. */
public final class IdFile {
  private static final String FIELD = "id";

  private IdFile() {}

  /** Refuses a file with none, or with more than this many. */
  public static List<String> read(Path file, int most) {
    List<String> ids = new ArrayList<>();
    Consumer<String> add =
        id -> {
          if (ids.size() == most) {
            throw Problem.badInput(
                file + " has more than " + most + " IDs.", "Split it into several.");
          }
          ids.add(id);
        };
    if (file.toString().toLowerCase(Locale.ROOT).endsWith(".txt")) {
      readLines(TextFile.open(file, UTF_8), add);
    } else {
      try (Rows rows = Rows.open(file, FIELD)) {
        for (Row row = rows.next(); row != null; row = rows.next()) {
          add.accept(row.id(FIELD));
        }
      }
    }
    if (ids.isEmpty()) {
      throw Problem.badInput(file + " has no ID.", "Check that it is the right file.");
    }
    return ids;
  }

  /**
   * A line that may not be meant as it stands is refused, since the ID that was meant would be
   * missed.
   */
  private static void readLines(TextFile text, Consumer<String> ids) {
    try {
      // It folds each kind of line break into \n.
      LineNumberReader lines = new LineNumberReader(text.reader());
      long number = 0;
      boolean first = true;
      for (String line = next(lines); line != null; line = next(lines)) {
        number++;
        if (line.isBlank() && line.length() <= Ids.MAX_LENGTH) {
          continue;
        }
        String doubt = doubtAbout(line, first);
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

  /** Stops just past the longest ID, so that a line of any length costs no memory. */
  private static @Nullable String next(LineNumberReader lines) throws IOException {
    StringBuilder line = new StringBuilder();
    int c = lines.read();
    for (; c != -1 && c != '\n' && line.length() <= Ids.MAX_LENGTH; c = lines.read()) {
      line.append((char) c);
    }
    return c == -1 && line.isEmpty() ? null : line.toString();
  }

  private static @Nullable String doubtAbout(String line, boolean first) {
    if (first && line.strip().equalsIgnoreCase(FIELD)) {
      return "it could be a header or an ID";
    }
    if (!line.equals(line.strip()) || line.contains("\t") || line.startsWith("\"")) {
      return "the ID has a tab, or spaces or quotes around it";
    }
    return Ids.flaw(line);
  }
}
