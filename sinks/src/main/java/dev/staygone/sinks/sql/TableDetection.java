package dev.staygone.sinks.sql;

import dev.staygone.sinks.sql.ForeignDialect.Listed;
import dev.staygone.sinks.sql.TableShape.Field;
import dev.staygone.spi.ForeignStoreType.Detected;
import dev.staygone.spi.ForeignStoreType.IdField;
import dev.staygone.spi.Settings;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the tables of one database that look like an index, from their columns and their first
 * rows.
 */
record TableDetection(Connection connection, String url) {
  /** LangChain's table has no index on the collection, so a sample of one may read all of it. */
  private static final int MOST_SAMPLED_COLLECTIONS = 20;

  /** What a framework wrote comes first. */
  static List<Detected> run(String url) {
    try (SinkDatabase database =
        SinkDatabase.of("store", Settings.of("store", Map.of("url", url), Path.of("")))) {
      return database.transaction(
          SinkDatabase.Access.LOOK,
          connection -> new TableDetection(connection, url).all(ForeignDialect.of(database)));
    }
  }

  private record Found(Listed table, boolean byFramework, Detected detected) {}

  private List<Detected> all(ForeignDialect dialect) throws SQLException {
    List<Listed> tables = dialect.tables(connection);
    List<Found> found = new ArrayList<>();
    for (Listed table : tables) {
      if (isBookkeeping(table)) {
        continue;
      }
      SqlFragment.of("savepoint one_table").run(connection);
      try {
        found.addAll(in(table));
      } catch (SQLException e) {
        if (!dialect.concernsOneTable(e)) {
          throw e;
        }
      }
      // This also frees the table's lock.
      SqlFragment.of("rollback to one_table").run(connection);
      SqlFragment.of("release one_table").run(connection);
    }
    Map<String, Integer> uses = new HashMap<>();
    found.forEach(one -> uses.merge(one.detected().collection(), 1, Integer::sum));
    return found.stream()
        .sorted(Comparator.comparing(one -> !one.byFramework()))
        .map(
            one ->
                uses.getOrDefault(one.detected().collection(), 0) > 1
                    ? withTablesName(one)
                    : one.detected())
        .toList();
  }

  /** Tells a LangChain collection from a table of the same name. */
  private static Detected withTablesName(Found one) {
    Detected detected = one.detected();
    return one.table().name().equals(FrameworkLayout.LANGCHAIN.table())
        ? new Detected(
            one.table().name() + "/" + detected.collection(),
            detected.description(),
            detected.idFields())
        : detected;
  }

  private boolean isBookkeeping(Listed table) throws SQLException {
    String name = table.name().toLowerCase(Locale.ROOT);
    return name.startsWith("staygone_")
        || name.contains("_staygone_")
        || name.equals(ForeignTable.RECORD_MANAGER)
        || table
            .database()
            .columns(connection, table.name() + "_staygone_owner")
            .containsKey("ledger");
  }

  private List<Found> in(Listed table) throws SQLException {
    TableShape shape = ForeignDialect.of(table.database()).shape(connection, table.name());
    Optional<FrameworkLayout> layout = FrameworkLayout.of(table.name(), shape);
    SqlFragment from = SqlFragment.of("from %s as t", table.database().table(table.name()));
    TableSample ofTable = TableSample.read(connection, shape, from);
    if (!layout.equals(Optional.of(FrameworkLayout.LANGCHAIN))) {
      return found(table, "table", table.name(), new TableReading(shape, layout, ofTable)).stream()
          .toList();
    }
    SqlFragment collections = table.database().table(ForeignTable.COLLECTIONS);
    List<String> names = new ArrayList<>();
    SqlFragment.of("select distinct name from %s where name <> '' order by 1", collections)
        .forEach(connection, row -> names.add(row.getString(1)));
    List<Found> found = new ArrayList<>();
    for (String name : names) {
      TableSample sample =
          names.size() > MOST_SAMPLED_COLLECTIONS
              ? ofTable
              : TableSample.read(
                  connection,
                  shape,
                  SqlFragment.of(
                      "%s where t.collection_id in (select c.uuid from %s c where c.name = %s)",
                      from, collections, name));
      found(table, "collection", name, new TableReading(shape, layout, sample))
          .ifPresent(found::add);
    }
    return found;
  }

  private Optional<Found> found(Listed table, String key, String name, TableReading reading) {
    Map<String, Object> location = new LinkedHashMap<>(Map.of("url", url));
    if (table.schema() != null) {
      location.put("schema", table.schema());
    }
    location.put(key, name);
    List<IdField> idFields = reading.idFields(location);
    return idFields.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Found(
                table,
                reading.layout().isPresent(),
                new Detected(
                    table.schema() == null ? name : table.schema() + "." + name,
                    describe(table, reading),
                    idFields)));
  }

  private static String describe(Listed table, TableReading reading) {
    String store =
        table.database() instanceof SqliteFile
            ? "a SQLite table"
            : reading.layout().isPresent()
                ? "pgvector"
                : reading.shape().fields().stream().anyMatch(Field::isVector)
                    ? "a pgvector table"
                    : "a PostgreSQL table";
    return store
        + reading.layout().map(layout -> ", as " + layout.writer() + " writes it").orElse("")
        + (table.partlyHidden() ? " (only the rows that row security shows this login)" : "");
  }
}
