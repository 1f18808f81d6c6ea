package dev.staygone.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.Home;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
  private static final String SOURCE =
      "sources: {export: {type: file, path: all.csv, text: body%s}}";

  @RegisterExtension final Home home = new Home();

  @Test
  void aMarkIsPointedOutAndOnceMappedItDeletes() {
    home.configure(SOURCE.formatted(""));
    export(9, "id,body,deleted_at\na,kept,\nb,dropped,2024-05-01\n");
    assertThat(home.text(0, "sync")).contains("'deleted_at'", "gone_when");
    assertThat(home.text(0, "doctor")).contains("'deleted_at'");

    home.configure(SOURCE.formatted(", gone_when: {deleted_at: \"*\"}"));
    assertThat(home.text(0, "sync")).doesNotContain("gone_when");
    assertThat(home.live("export")).containsExactly("a");
  }

  /** The larger export is read in bulk. */
  @ParameterizedTest
  @ValueSource(ints = {5, 50_001})
  void theLastRowOfAnIdDecidesWhetherItIsDeleted(int others) {
    home.configure(SOURCE.formatted(", gone_when: {deleted: true}"), "sinks: {}");
    export(9, "id,body,deleted\na,text,0\nkept,text,0\n");
    home.text(0, "sync");

    String rest =
        IntStream.range(0, others).mapToObj(n -> n + ",,0\n").collect(Collectors.joining());
    export(8, "id,body,deleted\na,text,0\nkept,text,1\n" + rest + "a,text,1\nkept,text,0\n");

    assertThat(home.text(0, "sync")).contains("repeats an ID in 2 rows");
    assertThat(home.json(0, "show", "export", "a").findValue("state").asText())
        .isEqualTo("deleted");
    assertThat(home.json(0, "show", "export", "kept").findValue("state").asText())
        .isEqualTo("live");
  }

  @Test
  void anOlderExportAnswersNoQuestionThatIsAskedWithoutAListing() {
    home.configure(SOURCE.formatted(""));
    export(9, "id,body\na,redacted\nb,other\n");
    home.text(0, "sync");
    home.text(0, "delete", "export", "a");

    export(60, "id,body\na,secret\nb,other\n");

    assertThat(home.text(1, "restore", "export", "a")).contains("was read before");
    assertThat(home.live("export")).containsExactly("b");
  }

  @Test
  void anOlderExportMakesNoGhosts() throws SQLException {
    home.configure(
        SOURCE.formatted(""),
        "sinks: {theirs: {type: table, managed: false, url: \"jdbc:sqlite:rag.db\", table: chunks, id_column: doc_id}}");
    Statement table =
        home.own(DriverManager.getConnection("jdbc:sqlite:" + home.folder.resolve("rag.db")))
            .createStatement();
    table.execute(
        "create table chunks as select 'a' as doc_id union select 'added' union select 'gone'");
    export(9, "id,body\na,x\nadded,y\n");
    home.text(0, "sync");
    assertThat(home.text(3, "audit", "export")).contains("1 ghost", "The export is from");

    export(60, "id,body\na,x\n");

    assertThat(home.text(1, "audit", "export", "--fix")).contains("was read before");
    try (ResultSet count = table.executeQuery("select count(*) from chunks")) {
      assertThat(count.getInt(1)).isEqualTo(3);
    }
  }

  private void export(int minutesOld, String text) {
    assertThat(
            home.write("all.csv", text)
                .toFile()
                .setLastModified(
                    home.clock.instant().minus(Duration.ofMinutes(minutesOld)).toEpochMilli()))
        .isTrue();
  }
}
