package dev.staygone.sources.rows;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.spi.Ids;
import dev.staygone.spi.Problem;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row. Fields are found by name in any letter case, and their values are never altered. */
public final class Row {
  /** What a field holds. In CSV it is always text, which is empty for an empty cell. */
  public enum Kind {
    ABSENT,
    NULL,
    TEXT,
    /** Its text has the digits as they were written. */
    NUMBER,
    BOOLEAN,
    /** An array or object. Its text is compact JSON. */
    NESTED
  }

  private final TextFile file;
  private final long line;
  private final FieldNames names;
  private final @Nullable String[] values;
  private final Kind @Nullable [] kinds;

  /** Keeps the arrays without copying them. If kinds is null, every value is text. */
  Row(
      TextFile file,
      long line,
      FieldNames names,
      @Nullable String[] values,
      Kind @Nullable [] kinds) {
    this.file = file;
    this.line = line;
    this.names = names;
    this.values = values;
    this.kinds = kinds;
  }

  /** Normalises a field's name, as lookups do. */
  public static String canonical(String name) {
    return FieldNames.fold(name);
  }

  /** The line on which the row begins, counted from 1 as an editor does. */
  public long line() {
    return line;
  }

  /** The fields' own names, in the file's order. */
  public List<String> names() {
    return names.names();
  }

  /** Whether just one field has this name. */
  public boolean isUnique(String name) {
    return names.placeOf(name) >= 0;
  }

  /** The number of fields. */
  public int size() {
    return values.length;
  }

  public Kind kind(String name) {
    int place = placeOf(name);
    return place == FieldNames.ABSENT ? Kind.ABSENT : kindAt(place);
  }

  /** Returns the exact text of a field, or null where it is absent or a JSON null. */
  public @Nullable String text(String name) {
    int place = placeOf(name);
    return place == FieldNames.ABSENT ? null : values[place];
  }

  /** Returns a field as a record's ID, and refuses one that could not be stored exactly. */
  public String id(String name) {
    int place = placeOf(name);
    String id = place == FieldNames.ABSENT ? "" : requireNonNullElse(values[place], "");
    String flaw = Ids.flaw(id);
    if (flaw == null && kindAt(place) != Kind.TEXT && kindAt(place) != Kind.NUMBER) {
      flaw = "the ID is neither text nor a number";
    }
    if (flaw != null) {
      throw problem(flaw, "Give the row an ID in its field '" + name + "', or remove the row.");
    }
    return id;
  }

  /** Returns the other fields in the file's order, by their own names, without the JSON nulls. */
  public Map<String, String> others(Collection<String> known) {
    boolean[] taken = new boolean[values.length];
    for (String name : known) {
      int place = placeOf(name);
      if (place != FieldNames.ABSENT) {
        taken[place] = true;
      }
    }
    Map<String, String> others = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      String value = values[i];
      if (!taken[i] && value != null) {
        others.put(names.names().get(i), value);
      }
    }
    return others;
  }

  /**
   * Builds the error for this row, as in "batch.csv, line 3: the generation is not a whole number."
   *
   * @param complaint begins in lower case, has no full stop, and quotes no value
   */
  public Problem problem(String complaint, String nextStep) {
    return file.problem(line, complaint, nextStep);
  }

  private Kind kindAt(int place) {
    return kinds == null ? Kind.TEXT : kinds[place];
  }

  private int placeOf(String name) {
    int place = names.placeOf(name);
    if (place == FieldNames.AMBIGUOUS) {
      throw problem(
          "the field '" + name + "' appears twice, in different spellings", "Keep one of them.");
    }
    return place;
  }
}
