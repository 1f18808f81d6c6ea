package dev.staygone.sources.postgres;

import dev.staygone.sources.rows.GoneColumns;
import dev.staygone.spi.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Maps a table's columns to the parts of a record. These names are only looked up in the catalog.
 * SQL is built from the catalog's own quoted names, never from these.
 */
record ColumnMapping(
    String table,
    List<String> id,
    List<String> text,
    @Nullable String title,
    @Nullable String readers,
    List<String> fields,
    GoneColumns gone) {
  private static final Pattern NAME = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|[^.\\s]+");

  /** The table's schema and name, normalised as SQL normalises identifiers. */
  String qualifiedTable(String defaultSchema) {
    List<String> names =
        NAME.matcher(table)
            .results()
            .map(
                name ->
                    name.group(1) == null ? name.group().toLowerCase(Locale.ROOT) : name.group(1))
            .toList();
    return names.size() < 2
        ? defaultSchema + "." + String.join("", names)
        : String.join(".", names.subList(names.size() - 2, names.size()));
  }

  static ColumnMapping of(Settings settings) {
    List<String> id = settings.get(PostgresType.ID);
    if (id.isEmpty() || Set.copyOf(id).size() < id.size()) {
      throw settings.wrong(
          "id", "must name each column of the key once", "Write it as in id: [tenant, number]");
    }
    return new ColumnMapping(
        settings.get(PostgresType.TABLE),
        id,
        settings.get(PostgresType.TEXT),
        settings.find(PostgresType.TITLE).orElse(null),
        settings.find(PostgresType.READERS).orElse(null),
        settings.get(PostgresType.FIELDS).stream().distinct().sorted().toList(),
        GoneColumns.of(settings));
  }
}
