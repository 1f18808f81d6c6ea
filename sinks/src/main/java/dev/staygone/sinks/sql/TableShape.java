package dev.staygone.sinks.sql;

import dev.staygone.sinks.metadata.ContentFieldNames;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How someone else's table is built.
 *
 * @param rowKey what finds a row again, which may be hidden columns. It is empty for a view.
 * @param rowNumber SQLite's rowid, by its own name or that of the column which stands for it
 * @param cascades whether deleting a row changes other rows through a foreign key
 */
record TableShape(
    List<Field> fields,
    List<Field> rowKey,
    @Nullable Field rowNumber,
    boolean virtual,
    boolean cascades) {
  private static final Pattern VECTOR_TYPE =
      Pattern.compile(
          "(.*\\.)?(vector|halfvec|sparsevec|tsvector|real\\[]|double precision\\[]|f\\d+_blob.*|float\\[\\d+])");

  /**
   * A column.
   *
   * @param automatic whether the database fills it with a serial number, a random ID or the time
   */
  record Field(String name, String type, boolean primary, boolean generated, boolean automatic) {
    static Field hidden(String name, String type) {
      return new Field(name, type, false, false, true);
    }

    /** In a statement that calls the table {@code t}. */
    SqlFragment value() {
      return SqlFragment.of("t.%s", SqlFragment.name(name));
    }

    boolean isJson() {
      return type.equals("json") || type.equals("jsonb");
    }

    boolean isVector() {
      return VECTOR_TYPE.matcher(type).matches() || ContentFieldNames.isVector(name);
    }
  }

  List<Field> primaryKey() {
    return fields.stream().filter(Field::primary).toList();
  }

  /** The columns that an insert gives a value. */
  List<Field> stored() {
    return fields.stream().filter(field -> !field.generated()).toList();
  }

  Optional<Field> field(String name) {
    return fields.stream().filter(field -> field.name().equals(name)).findFirst();
  }

  /**
   * Whether the column names the row itself, so that a second run gives the same chunk another
   * value.
   */
  boolean namesTheRow(Field field) {
    return primaryKey().equals(List.of(field))
        || Set.of("custom_id", "uuid").contains(field.name())
        || (field.name().equals("id") && field.type().equals("uuid"));
  }
}
