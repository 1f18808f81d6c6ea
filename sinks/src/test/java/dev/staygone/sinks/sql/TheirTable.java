package dev.staygone.sinks.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.spi.ForeignStore;
import dev.staygone.testkit.ForeignFixture;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A shared table, with the ID and the source in columns or else in JSON. */
record TheirTable(Db db, boolean inJson) implements ForeignFixture {
  private static final String TABLE = "\"their \"\"chunks\"\"?\"";
  private static final String FIELD = "it's \"the\".id";

  /** The columns ignore letter case, and on PostgreSQL accents too. */
  static TheirTable create(Db db, boolean inJson) {
    if (db.server() != null) {
      db.sql(
          "create collation nocase (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
    }
    db.sql(
        "create table %s (\"doc id\" text collate nocase, origin text collate nocase, meta %s)"
            .formatted(TABLE, db.server() == null ? "text" : "jsonb"));
    return new TheirTable(db, inJson);
  }

  @Override
  public ForeignStore open() {
    String table = "their \"chunks\"?";
    return inJson
        ? db.foreign(
            "table",
            table,
            "metadata_column",
            "meta",
            "id_field",
            FIELD,
            "filter",
            Map.of("metadata.origin", "wiki"))
        : db.foreign("table", table, "id_column", "doc id", "filter", Map.of("origin", "wiki"));
  }

  @Override
  public void add(boolean admitted, List<String> ids) {
    String insert =
        "insert into " + TABLE + " values (?, ?, " + (db.server() == null ? "?)" : "?::jsonb)");
    ObjectMapper json = new ObjectMapper();
    try (Connection connection = db.connect();
        PreparedStatement row = connection.prepareStatement(insert)) {
      connection.setAutoCommit(false);
      for (String id : ids) {
        row.setString(1, id);
        row.setString(2, origin(admitted));
        row.setString(
            3, json.createObjectNode().put(FIELD, id).put("origin", origin(admitted)).toString());
        row.addBatch();
      }
      row.executeBatch();
      connection.commit();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String origin(boolean admitted) {
    return admitted ? "wiki" : "Wiki";
  }

  @Override
  public List<String> ids(boolean admitted) {
    return db.sql(
        "select \"doc id\" from "
            + TABLE
            + " where origin = ? collate "
            + (db.server() == null ? "binary" : "\"C\""),
        origin(admitted));
  }

  @Override
  public void lose() {
    if (db.server() != null) {
      db.sql("drop table " + TABLE);
    } else {
      assertThat(db.file().toFile().delete()).isTrue();
    }
  }

  @Override
  public boolean exists() {
    return db.server() == null
        ? Files.exists(db.file())
        : db.sql("select to_regclass(?)", TABLE).get(0) != null;
  }

  @Override
  public void close() {
    db.close();
  }
}
