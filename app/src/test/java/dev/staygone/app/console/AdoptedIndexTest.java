package dev.staygone.app.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An adopted table, through the command line and the console. */
class AdoptedIndexTest {
  private static final String THEIRS =
      "sinks: {theirs: {type: table, managed: deletions, url: 'jdbc:sqlite:rag.db', table: chunks, id_column: doc, text_column: body%s}}";
  private static final String OLD = "The door code is ZEBRA and it opens every office.";
  private static final String EDITED = "The door code is secret and it opens every office.";
  private static final String OTHER = "Gifts from vendors must always be declared.";

  @RegisterExtension final Home home = new Home();

  @BeforeEach
  void index() throws SQLException {
    try (Connection theirs = connect();
        Statement sql = theirs.createStatement()) {
      sql.execute("create table chunks (doc text, body text)");
      sql.execute("insert into chunks values ('a.md', '%s'), ('b.md', '%s')".formatted(OLD, OTHER));
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + home.folder.resolve("rag.db"));
  }

  private String storedIds() throws SQLException {
    try (Connection theirs = connect();
        Statement sql = theirs.createStatement();
        ResultSet rows = sql.executeQuery("select group_concat(doc, ' ') from chunks")) {
      rows.next();
      return rows.getString(1);
    }
  }

  private void export(String textOfA) throws IOException {
    home.clock.advance(Duration.ofMinutes(5));
    Files.setLastModifiedTime(
        home.write("export.csv", "id,text\na.md," + textOfA + "\nb.md," + OTHER + "\n"),
        java.nio.file.attribute.FileTime.from(home.clock.instant()));
    home.clock.advance(Duration.ofMinutes(5));
  }

  @Test
  void aRowThatMayBeNewerThanTheExportWaitsForTheNextOne() throws Exception {
    home.configure(
        "sources: {docs: {type: file, path: export.csv, id: id, text: text}}",
        THEIRS.formatted(""));
    export(EDITED);
    home.run("sync");
    home.run("sync");
    assertThat(storedIds()).isEqualTo("a.md b.md");

    export(EDITED);
    assertThat(home.text(0, "sync")).contains("Sink theirs: removed rows of 1 ");
    assertThat(storedIds()).isEqualTo("b.md");
  }

  @Test
  void aRowThatMayBeNewerThanItsWriterWaitsOutTheWritersLag() throws Exception {
    home.configure("sources: {catalog: {type: push, max_staleness: 1h}}", THEIRS.formatted(""));
    home.push(
        0,
        "job",
        "{'id':'a.md','generation':1,'text':'" + EDITED + "'}",
        "{'id':'b.md','generation':1,'text':'" + OTHER + "'}");
    home.run("sync");
    assertThat(storedIds()).isEqualTo("a.md b.md");

    home.clock.advance(Duration.ofMinutes(61));
    home.text(0, "sync");
    assertThat(storedIds()).isEqualTo("b.md");
  }

  @Test
  void anErasureReachesRowsThatAFixSavedBeforeThereWasAConfigAlsoInABackup() throws Exception {
    home.write("docs/a.md", EDITED);
    home.write("docs/b.md", OTHER);
    home.text(0, "audit", "--from", "docs", "--store", "rag.db", "--fix");
    home.configure("sources: {docs: {type: folder, path: docs}}", THEIRS.formatted(""));
    home.text(0, "sync");
    home.text(0, "backup", "copy.db");
    assertThat(filesWithTheOldText()).contains("copy.db");

    assertThat(home.json(0, "erase", "docs", "a.md").get("status").asText()).isEqualTo("complete");
    assertThat(filesWithTheOldText()).isEmpty();
  }

  private List<String> filesWithTheOldText() throws IOException {
    List<String> names = new ArrayList<>();
    try (Stream<Path> files = Files.walk(home.folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, ISO_8859_1).contains("ZEBRA")) {
          names.add(file.getFileName().toString());
        }
      }
    }
    return names;
  }

  @Test
  void aGraceThatDoesNotFitTheWindowIsRefused() {
    home.configure(
        "sources: {docs: {type: folder, path: docs}}", THEIRS.formatted(", stale_grace: 20h"));

    assertThat(home.text(2, "status")).contains("stale_grace");
  }

  @Test
  void theOverviewShowsTheStoreAndItsAudits() throws Exception {
    Visitor visitor;
    try (Connection theirs = connect();
        Statement sql = theirs.createStatement()) {
      sql.execute("create table later as select * from chunks");
      sql.execute("delete from chunks");
      visitor = new Visitor(new Site(home, THEIRS.formatted(", sources: [catalog]")));
      sql.execute("insert into chunks select * from later");
    }
    home.push(
        0,
        "job",
        "{'id':'a.md','generation':2,'op':'delete'}",
        "{'id':'b.md','generation':1,'text':'" + OTHER + "'}");
    assertThat(storedIds()).isEqualTo("b.md");

    visitor.signIn(Site.OPERATOR, "/");
    assertThat(visitor.get("/").body())
        .contains("theirs", "<svg")
        .contains("adopted for catalog", "<dt>Removed</dt><dd>1</dd>")
        .doesNotContain("no longer adopted");
  }
}
