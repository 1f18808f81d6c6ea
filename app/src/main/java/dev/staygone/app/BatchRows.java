package dev.staygone.app;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.ledger.PushedChange;
import dev.staygone.push.Batch;
import dev.staygone.sources.rows.ReadersField;
import dev.staygone.sources.rows.Row;
import dev.staygone.sources.rows.Rows;
import dev.staygone.spi.Body;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a file or a request into a batch. The first malformed row refuses them all. */
public final class BatchRows {
  private static final long MAX_FILE_BYTES = 2L << 30;
  private static final List<String> KNOWN =
      List.of(
          "id",
          "generation",
          "op",
          "recreate",
          "text",
          "title",
          "readers",
          "parent",
          "parent_generation");

  /**
   * Data frame libraries write 12 as 12.0 in a column with missing values. That is exact up to 15
   * digits.
   */
  private static final Pattern WHOLE = Pattern.compile("([+-]?\\d{1,19})|([+-]?\\d{1,15})\\.0+");

  private BatchRows() {}

  /** The rows of a CSV or JSON Lines file. */
  public static Consumer<Batch> inFile(Path file) {
    return batch -> read(file, batch);
  }

  /** The rows in the array {@code records} of a JSON object. */
  public static Consumer<Batch> inBody(InputStream body, int maxRows) {
    return batch -> {
      try (Rows rows = Rows.inBody(body, "records", maxRows, "id")) {
        read(rows, batch);
      }
    };
  }

  private static void read(Path file, Batch batch) {
    if (file.toFile().length() > MAX_FILE_BYTES) {
      throw Problem.badInput(
          file + " is larger than the 2 GiB limit of a batch.",
          "Split it, and apply the parts in order.");
    }
    try (Rows rows = Rows.open(file, "id")) {
      read(rows, batch);
    }
  }

  private static void read(Rows rows, Batch batch) {
    for (Row row = rows.next(); row != null; row = rows.next()) {
      String id = row.id("id");
      refuseRepeats(row);
      Long generation = generation(row, "generation");
      boolean recreate = recreate(row);
      PushedChange.Parent parent = parent(row);
      if (isDeletion(row)) {
        batch.add(new PushedChange.Delete(id, generation));
      } else {
        var content =
            new RecordContent(
                text(row, "title"), new Body.Text(text(row, "text")), row.others(KNOWN));
        Readers readers =
            row.kind("readers") == Row.Kind.ABSENT
                ? Readers.EVERYONE
                : ReadersField.read(row, "readers", rows.format());
        batch.add(
            new PushedChange.Write(
                id, generation, batch.encode(content, readers), recreate, parent));
      }
    }
  }

  /** Only a record's own data and its readers can have several values. */
  private static void refuseRepeats(Row row) {
    for (String field : KNOWN) {
      if (row.isRepeated(field) && !field.equals("readers")) {
        throw row.problem(
            "the header has the column '" + field + "' twice",
            "Rename or remove one. Nothing in the batch was applied.");
      }
    }
  }

  private static @Nullable Long generation(Row row, String field) {
    String text = word(row, field);
    if (text.isEmpty()) {
      return null;
    }
    Matcher whole = WHOLE.matcher(text);
    if (whole.matches()) {
      BigInteger number = new BigInteger(requireNonNullElse(whole.group(1), whole.group(2)));
      if (number.bitLength() < Long.SIZE) {
        return number.longValue();
      }
    }
    throw row.problem(
        "the " + field + " is not a whole number that fits in 64 bits",
        "Write it in plain digits, as the writer read it. Nothing in the batch was applied.");
  }

  private static boolean isDeletion(Row row) {
    return switch (word(row, "op")) {
      case "", "upsert" -> false;
      case "delete" -> true;
      default ->
          throw row.problem(
              "the op is neither upsert nor delete",
              "Correct it. Nothing in the batch was applied.");
    };
  }

  private static boolean recreate(Row row) {
    return switch (word(row, "recreate")) {
      case "", "false", "f", "no", "n", "0", "0.0" -> false;
      case "true", "t", "yes", "y", "1", "1.0" -> true;
      default ->
          throw row.problem(
              "recreate is neither true nor false",
              "Correct it, or leave it empty. Nothing in the batch was applied.");
    };
  }

  private static PushedChange.@Nullable Parent parent(Row row) {
    Long generation = generation(row, "parent_generation");
    if (!requireNonNullElse(row.text("parent"), "").isEmpty()) {
      return new PushedChange.Parent(row.id("parent"), generation);
    }
    if (generation != null) {
      throw row.problem(
          "there is a parent_generation and no parent",
          "Name the parent, or leave both empty. Nothing in the batch was applied.");
    }
    return null;
  }

  private static String text(Row row, String field) {
    if (row.kind(field) == Row.Kind.NESTED) {
      throw row.problem(
          "the " + field + " is a list or an object",
          "Give it as one string. Nothing in the batch was applied.");
    }
    return requireNonNullElse(row.text(field), "");
  }

  private static String word(Row row, String field) {
    return requireNonNullElse(row.unwrapped(field), "").strip().toLowerCase(Locale.ROOT);
  }
}
