package dev.staygone.sinks.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.staygone.spi.ForeignStore;
import dev.staygone.testkit.ForeignRowsFixture;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * A shared table, with the ID and the source in JSON and a primary key, or else in columns and with
 * none.
 */
record TheirTable(Db db, boolean inJson) implements ForeignRowsFixture {
  private static final String TABLE = "\"their \"\"chunks\"\"?\"";
  private static final String FIELD = "it's \"the\".id";

  /** The columns ignore letter case, and on PostgreSQL accents too. */
  static TheirTable create(Db db, boolean inJson) {
    if (db.server() != null) {
      db.sql(
          "create collation nocase (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
    }
    db.sql(
        "create table %s (\"doc id\" text collate nocase, origin text collate nocase, meta %s, body text collate nocase, page integer, embedding %s%s)"
            .formatted(
                TABLE,
                db.server() == null ? "text" : "jsonb",
                db.server() == null ? "blob default x'00ff'" : "real[] default '{0.1,1e-30}'",
                !inJson
                    ? ""
                    : db.server() == null
                        ? ", n integer primary key"
                        : ", n uuid primary key default gen_random_uuid()"));
    return new TheirTable(db, inJson);
  }

  @Override
  public ForeignStore open() {
    String table = "their \"chunks\"?";
    return inJson
        ? db.foreign(
            "table",
            table,
            "text_column",
            "body",
            "metadata_column",
            "meta",
            "id_field",
            FIELD,
            "filter",
            Map.of("metadata.origin", "wiki"))
        : db.foreign(
            "table",
            table,
            "text_column",
            "body",
            "id_column",
            "doc id",
            "filter",
            Map.of("origin", "wiki"));
  }

  @Override
  public void add(boolean admitted, List<String> ids) {
    addChunks(admitted, ids.stream().map(id -> new Chunk(id, "words", 1)).toList());
  }

  @Override
  public void addChunks(boolean admitted, List<Chunk> chunks) {
    String insert =
        "insert into %s (\"doc id\", origin, meta, body, page) values (?, ?, %s, ?, ?)"
            .formatted(TABLE, json());
    try (Connection connection = db.connect();
        PreparedStatement row = connection.prepareStatement(insert)) {
      connection.setAutoCommit(false);
      for (Chunk chunk : chunks) {
        row.setString(1, chunk.id());
        row.setString(2, origin(admitted));
        row.setString(3, metadata(chunk, admitted));
        row.setString(4, chunk.text());
        row.setInt(5, chunk.page());
        row.addBatch();
      }
      row.executeBatch();
      connection.commit();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void edit(String text, Chunk changed) {
    db.sql(
        "update %s set \"doc id\" = ?, meta = %s, body = ? where body = ?".formatted(TABLE, json()),
        changed.id(),
        metadata(changed, true),
        changed.text(),
        text);
  }

  @Override
  public List<String> dump() {
    return db.sql(
        db.server() == null
            ? "select json_array(rowid, \"doc id\", origin, meta, body, page, quote(embedding)) from "
                + TABLE
            : "select t::text from " + TABLE + " t");
  }

  private String json() {
    return db.server() == null ? "?" : "?::jsonb";
  }

  private static String metadata(Chunk chunk, boolean admitted) {
    return JsonNodeFactory.instance
        .objectNode()
        .put(FIELD, chunk.id())
        .put("origin", origin(admitted))
        .toString();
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
