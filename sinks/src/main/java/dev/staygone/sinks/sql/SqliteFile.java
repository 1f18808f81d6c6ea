package dev.staygone.sinks.sql;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.staygone.kit.internal.sqlite.SqliteLibrary;
import dev.staygone.kit.internal.sqlite.SqliteVacuum;
import dev.staygone.sinks.local.StorePath;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Sink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/**
 * A SQLite file. Each transaction has its own connection: that notices a replaced file, and closing
 * the last one removes the write-ahead log, with the deleted text that it holds.
 */
record SqliteFile(String sinkName, Path path) implements SinkDatabase {
  static final String SCHEME = "jdbc:sqlite:";

  /** As SQLAlchemy spells it, where a fourth slash begins an absolute path. */
  private static final Pattern ANY_SCHEME = Pattern.compile("jdbc:sqlite:|sqlite(\\+\\w+)?:///");

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
  private static final Duration LONGEST_CHECKPOINT = Duration.ofSeconds(10);
  private static final Pattern TRIGGERS_MESSAGE =
      Pattern.compile("\\[SQLITE_CONSTRAINT_TRIGGER][^(]*\\((.+)\\)");
  private static final JsonFactory JSON = new JsonFactory();
  private static final String FULL_TEXT_INDEXES =
      "select name from sqlite_master where type = 'table' and rootpage = 0 and lower(sql) glob '*using*fts[345]*' and lower(sql) not glob '*fts5vocab*' and lower(sql) not glob '*fts4aux*' and lower(sql) not glob '*fts3tokenize*'";
  private static final String OTHERS_TABLES =
      """
      select name from sqlite_master t
      where type = 'table' and name not glob 'sqlite_*' and name not glob '*_staygone_*'
        and not exists (select 1 from sqlite_master o where o.name = t.name || '_staygone_owner' collate nocase)""";

  /** What follows the scheme, if this is a SQLite URL. */
  static Optional<String> fileIn(String url) {
    Matcher scheme = ANY_SCHEME.matcher(url);
    return scheme.lookingAt() ? Optional.of(url.substring(scheme.end())) : Optional.empty();
  }

  static SqliteFile of(String sinkName, Settings settings, String url) {
    if (settings.has("schema")) {
      throw settings.wrong("schema", "is for PostgreSQL only", "Remove it.");
    }
    return fileIn(url)
        .filter(file -> !file.startsWith(":") && !file.startsWith("file:") && !file.contains("?"))
        .flatMap(settings::resolve)
        .map(path -> new SqliteFile(sinkName, path.toAbsolutePath()))
        .orElseThrow(
            () ->
                settings.wrong(
                    "url",
                    "must end in a file's path, with no parameters",
                    "Write it as in url: \"jdbc:sqlite:mirror.db\""));
  }

  @Override
  public <T> T transaction(Access access, Work<T> work) {
    try (Connection connection = connect(access);
        Statement control = connection.createStatement()) {
      Optional<FileTime> unlockedSince =
          access == Access.LOOK && SqliteLook.at(path) == SqliteLook.UNLOCKED
              ? Optional.of(Files.getLastModifiedTime(path))
              : Optional.empty();
      control.execute(access.reads() ? "begin" : "begin immediate");
      T result = work.run(connection);
      control.execute("commit");
      if (unlockedSince.isPresent()
          && !unlockedSince.get().equals(Files.getLastModifiedTime(path))) {
        throw new SQLException("it changed while it was read");
      }
      return result;
    } catch (SQLException e) {
      if (e.getErrorCode() == SQLiteErrorCode.SQLITE_CONSTRAINT.code) {
        throw Problem.failed(
            "The database of sink '%s' (%s) cannot be used: a constraint or trigger refused the change%s."
                .formatted(sinkName, path, safeTriggerMessage(e)),
            "Check the table's constraints and triggers, then run the command again.",
            new Sink.BatchRefused());
      }
      throw failure(e.getMessage(), e);
    } catch (IOException e) {
      throw failure(access == Access.CREATE ? "its folder cannot be made" : "it cannot be read", e);
    }
  }

  @Override
  public ErasableCopy.ReadBack compact(SinkTables tables) {
    return compact(tables.name());
  }

  @Override
  public ErasableCopy.ReadBack compact(String table) {
    try (Connection connection = connect(Access.WRITE);
        Statement control = connection.createStatement()) {
      boolean rewritten = rewrite(control, table);
      if (!emptyLog(control)) {
        return ErasableCopy.ReadBack.pending(
            "A long read of its file keeps the write-ahead log from being emptied.");
      }
      String beyond =
          (isShared(connection, table) ? "What the rows of the file's other tables hold. " : "")
              + ErasableCopy.FREED_BLOCKS;
      return rewritten
          ? ErasableCopy.ReadBack.clean(
              ErasableCopy.Check.BYTES,
              "The file was rewritten from its rows, and any write-ahead log was emptied.",
              beyond)
          : ErasableCopy.ReadBack.clean(
              ErasableCopy.Check.QUERY,
              "Their pages were overwritten, and any write-ahead log was emptied.",
              "Stale copies of rows inside other pages: the file needs an extension of its owner's to be rewritten. "
                  + beyond);
    } catch (SQLException | IOException e) {
      throw failure(e.getMessage(), e);
    }
  }

  /** A rewrite would lock an application out of its own tables, which only an erasure justifies. */
  boolean scrub() {
    try (Connection connection = connect(Access.WRITE);
        Statement control = connection.createStatement()) {
      if (!isShared(connection, "")) {
        SqliteVacuum.run(control);
      }
      return emptyLog(control);
    } catch (SQLException | IOException e) {
      throw failure(e.getMessage(), e);
    }
  }

  private static boolean isShared(Connection connection, String table) throws SQLException {
    return SqlFragment.of(OTHERS_TABLES + " and name <> %s collate nocase", table)
        .first(connection)
        .isPresent();
  }

  /** Returns false if the schema names a collation, function or tokenizer that we lack. */
  private static boolean rewrite(Statement control, String table) throws SQLException {
    Connection connection = control.getConnection();
    try {
      // A full-text index keeps a deleted row's words until it is merged.
      List<String> indexes = new ArrayList<>();
      SqlFragment.of(FULL_TEXT_INDEXES).forEach(connection, row -> indexes.add(row.getString(1)));
      for (String index : indexes) {
        SqlFragment.of(
                "insert into %s (%s) values ('optimize')",
                SqlFragment.name(index), SqlFragment.name(index))
            .run(connection);
      }
      // The planner's samples are whole index entries.
      if (SqlFragment.of("select 1 from sqlite_master where name = 'sqlite_stat4'")
          .first(connection)
          .isPresent()) {
        SqlFragment.of("delete from sqlite_stat4 where tbl = %s collate nocase", table)
            .run(connection);
      }
      SqliteVacuum.run(control);
      return true;
    } catch (SQLException e) {
      if (e.getErrorCode() != SQLiteErrorCode.SQLITE_ERROR.code) {
        throw e;
      }
      return false;
    }
  }

  private static boolean emptyLog(Statement control) throws SQLException {
    control.execute("pragma busy_timeout = " + LONGEST_CHECKPOINT.toMillis());
    return SqlFragment.of("pragma wal_checkpoint(truncate)")
        .first(control.getConnection())
        .equals(Optional.of("0"));
  }

  /** A trigger's message could quote a row, so it is shown only where the trigger spells it out. */
  private String safeTriggerMessage(SQLException refusal) {
    Matcher said = TRIGGERS_MESSAGE.matcher(String.valueOf(refusal.getMessage()));
    if (!said.matches()) {
      return "";
    }
    try (Connection connection = connect(Access.READ)) {
      return SqlFragment.of(
              "select 1 from sqlite_master where type = 'trigger' and instr(sql, quote(%s)) > 0",
              said.group(1))
          .first(connection)
          .map(found -> " (" + said.group(1) + ")")
          .orElse("");
    } catch (SQLException | IOException e) {
      return "";
    }
  }

  private Connection connect(Access access) throws SQLException, IOException {
    SqliteLibrary.load();
    SQLiteConfig config = new SQLiteConfig();
    SqliteLook look = access == Access.LOOK && Files.exists(path) ? SqliteLook.at(path) : null;
    if (Files.notExists(path)) {
      if (access != Access.CREATE) {
        throw Problem.failed(
            "The database of sink '%s' (%s) does not exist.".formatted(sinkName, path),
            "Check sinks.%s.url. A relative path starts at the config file.".formatted(sinkName));
      }
      Path folder = requireNonNull(path.getParent());
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      // So that readers never hold up a deletion. A file that we did not make keeps its mode.
      config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    } else {
      config.setReadOnly(access.reads() && look != SqliteLook.QUERY_ONLY);
      config.resetOpenMode(SQLiteOpenMode.CREATE);
    }
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    config.enforceForeignKeys(true);
    config.setBusyTimeout((int) LONGEST_WAIT.toMillis());
    config.setGetGeneratedKeys(false);
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    config.setCacheSize(-16_000);
    Connection connection =
        config.createConnection(
            SCHEME + path.toUri() + (look == SqliteLook.UNLOCKED ? "?immutable=1" : ""));
    if (look == SqliteLook.QUERY_ONLY) {
      SqlFragment.of("pragma query_only = true").run(connection);
    }
    return connection;
  }

  private Problem failure(@Nullable String why, Exception origin) {
    return Problem.failed(
        "The database of sink '%s' (%s) cannot be used: %s.".formatted(sinkName, path, why),
        "Check the file, its permissions and the disk's free space, then run the command again.",
        origin);
  }

  @Override
  public SqlFragment table(String name) {
    return SqlFragment.name(name);
  }

  @Override
  public Sink.Location locate(String table, Path dataDir) {
    return new FileLocation(new StorePath(dataDir, path), table);
  }

  private record FileLocation(StorePath file, String table) implements Sink.Location {
    @Override
    public String address() {
      return file.address() + suffix();
    }

    @Override
    public String identity() {
      return "sqlite " + file.identity() + suffix().toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean movedFrom(String address) {
      return address.endsWith(suffix())
          && file.replaces(address.substring(0, address.length() - suffix().length()));
    }

    private String suffix() {
      return ", table " + table;
    }
  }

  @Override
  public Optional<List<String>> principals(ResultSet row, int column) throws SQLException {
    try (JsonParser json = JSON.createParser(row.getString(column))) {
      if (json.nextToken() != JsonToken.START_ARRAY) {
        return Optional.empty();
      }
      List<String> names = new ArrayList<>();
      while (json.nextToken() == JsonToken.VALUE_STRING) {
        names.add(json.getText());
      }
      return json.currentToken() == JsonToken.END_ARRAY && json.nextToken() == null
          ? Optional.of(names)
          : Optional.empty();
    } catch (IOException malformed) {
      return Optional.empty();
    }
  }

  @Override
  public Map<String, Column> columns(Connection connection, String table) throws SQLException {
    Map<String, Column> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    SqlFragment.of("select name, type from pragma_table_xinfo(%s)", table)
        .forEach(
            connection,
            row ->
                columns.put(row.getString(1), new Column(row.getString(1), row.getString(2), -1)));
    return columns;
  }

  /** Avoids a JSON path, in which the name's dots and quotes would be syntax. */
  @Override
  public SqlFragment field(SqlFragment value, Column column, String name) {
    return SqlFragment.of(
        """
        (select iif(f.type in ('true', 'false'), f.type, cast(f.atom as text))
         from json_each(iif(json_valid(%s, 5), %s, null)) f where f.key = %s)""",
        value, value, name);
  }

  @Override
  public SqlFragment isOneOf(SqlFragment text, List<String> wanted) {
    return SqlFragment.of(
        "(%s) collate binary in (%s)",
        text,
        SqlFragment.join(", ", wanted.stream().map(one -> SqlFragment.of("%s", one)).toList()));
  }

  @Override
  public SqlFragment createKeyed(
      String table, SqlFragment otherColumns, SqlFragment otherKeyColumns) {
    return SqlFragment.of(
        "create table %s (record_key text not null, %s, primary key (record_key%s))",
        table(table), otherColumns, otherKeyColumns);
  }

  @Override
  public SqlFragment createNarrow(String table, SqlFragment otherColumns) {
    return SqlFragment.of("%s without rowid", SinkDatabase.super.createNarrow(table, otherColumns));
  }

  @Override
  public void write(Connection connection, SinkTables tables, List<Sink.Change> changes)
      throws SQLException {
    SqliteWrites.write(connection, tables, changes);
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return path.toString();
  }
}
