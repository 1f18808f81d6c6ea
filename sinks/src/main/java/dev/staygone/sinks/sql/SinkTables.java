package dev.staygone.sinks.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.kit.internal.postgres.ErasedTable;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import dev.staygone.spi.VectorSpace;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A managed table of chunks, with its companion tables of fences and of the owner.
 *
 * @param space of the rows' vectors, or null where they have none
 */
record SinkTables(
    String sinkName, SinkDatabase database, String name, @Nullable VectorSpace space) {
  /** Those that every release has made. */
  static final List<String> COLUMNS =
      List.of(
          "record_key",
          "chunk",
          "chunk_count",
          "source",
          "record_id",
          "revision",
          "title",
          "text",
          "readers");

  private static final String FENCES = "_staygone_fences";

  /** PostgreSQL silently cuts a name at 63 bytes. */
  private static final int NAME_BYTES = 63 - FENCES.length();

  static SinkTables of(
      String sinkName, Settings settings, SinkDatabase database, @Nullable VectorSpace space) {
    String name = SinkDatabase.checkName(settings, "table", settings.get(SqlOptions.TABLE));
    if (name.getBytes(UTF_8).length > NAME_BYTES || name.contains(".")) {
      throw settings.wrong(
          "table",
          "must have at most " + NAME_BYTES + " bytes and no dot",
          "Choose a shorter name. A PostgreSQL schema goes under the key 'schema'.");
    }
    return new SinkTables(sinkName, database, name, space);
  }

  String fencesName() {
    return name + FENCES;
  }

  String ownerName() {
    return name + "_staygone_owner";
  }

  SqlFragment chunks() {
    return database.table(name);
  }

  /**
   * The table with a key and a fence for each record. It also names live records that have no
   * chunks.
   */
  SqlFragment fences() {
    return database.table(fencesName());
  }

  SqlFragment owner() {
    return database.table(ownerName());
  }

  List<ErasedTable> erasedTables() {
    List<String> harmless =
        List.of(
            "record_key",
            "chunk",
            "chunk_count",
            "source",
            "revision",
            "readers",
            "model",
            "fence");
    return Stream.of(chunks(), fences())
        .map(table -> new ErasedTable(table.text(), harmless))
        .toList();
  }

  List<String> columns() {
    return Stream.of(
            COLUMNS,
            CitationColumns.NAMES,
            space == null ? List.<String>of() : List.of("model", "embedding"))
        .flatMap(List::stream)
        .toList();
  }

  SqlFragment columnList() {
    return SqlFragment.join(", ", columns().stream().map(SqlFragment::name).toList());
  }

  /**
   * Whether a table has no row from the first of these sorted changes' keys to the last. A first
   * load comes in key order, so that holds for each of its batches.
   */
  static boolean isVacant(Connection connection, SqlFragment table, List<Sink.Change> changes)
      throws SQLException {
    return changes.isEmpty()
        || SqlFragment.of(
                "select record_key from %s where record_key between %s and %s order by 1 limit 1",
                table,
                changes.get(0).key().toString(),
                changes.get(changes.size() - 1).key().toString())
            .first(connection)
            .isEmpty();
  }

  /**
   * Checks afterwards, since a trigger, rule or row policy can keep a row without raising an error.
   */
  void deleteChunks(Connection connection, SqlFragment keys) throws SQLException {
    SqlFragment.of("delete from %s where record_key %s", chunks(), keys).run(connection);
    if (SqlFragment.of("select record_key from %s where record_key %s limit 1", chunks(), keys)
        .first(connection)
        .isPresent()) {
      throw Problem.failed(
          subject() + " kept a row that it was told to delete.",
          "Look for a trigger, rule or row policy on the table, then run: staygone sync",
          new Sink.BatchRefused());
    }
  }

  /** The revision that this change writes, if it has no chunk for the inventory to find. */
  static Optional<Sink.Revision> emptyRevision(Sink.Change change) {
    return change instanceof Sink.Put put && put.revision().chunks().isEmpty()
        ? Optional.of(put.revision())
        : Optional.empty();
  }

  String subject() {
    return "The table '%s' of sink '%s' (%s)".formatted(name, sinkName, database);
  }
}
