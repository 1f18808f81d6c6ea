package dev.staygone.sinks.sql;

import dev.staygone.kit.PostgresUrl;
import dev.staygone.spi.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** The columns for a record's fields and a chunk's place, which a table of 0.1.0 lacks. */
final class CitationColumns {
  static final String FIELDS = "record_fields";
  static final List<String> NAMES = List.of(FIELDS, "chunk_headings", "chunk_page");

  private static final List<String> POSTGRES_TYPES = List.of("jsonb", "text[]", "integer");
  private static final List<String> SQLITE_TYPES = List.of("text", "text", "integer");

  private CitationColumns() {}

  /**
   * Adds those that are missing. Only a write of chunks calls for it, so that no deletion needs the
   * table's lock.
   */
  static void add(Connection connection, SinkTables tables) throws SQLException {
    Set<String> present = tables.database().columns(connection, tables.name()).keySet();
    if (present.isEmpty() || present.containsAll(NAMES)) {
      return;
    }
    boolean postgres = tables.database() instanceof PostgresServer;
    try {
      if (postgres) {
        // While this waits for a long read, every other reader waits too.
        SqlFragment.of("set local lock_timeout = '3s'").run(connection);
      }
      for (int i = 0; i < NAMES.size(); i++) {
        if (!present.contains(NAMES.get(i))) {
          SqlFragment column = SqlFragment.name(NAMES.get(i));
          SqlFragment type = SqlFragment.of((postgres ? POSTGRES_TYPES : SQLITE_TYPES).get(i));
          SqlFragment.of("alter table %s add column %s %s", tables.chunks(), column, type)
              .run(connection);
          if (postgres) {
            // The planner's samples would be copies of content that an erasure cannot always reach.
            SqlFragment.of("alter table %s alter %s set statistics 0", tables.chunks(), column)
                .run(connection);
          }
        }
      }
    } catch (SQLException e) {
      if (!postgres) {
        throw e;
      }
      throw Problem.failed(
          "%s needs the columns %s, which could not be added: %s."
              .formatted(tables.subject(), String.join(", ", NAMES), PostgresUrl.explain(e)),
          "Run staygone sync as the table's owner, while no long query reads it. Deletions continue meanwhile.",
          e);
    }
  }
}
