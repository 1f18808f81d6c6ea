package dev.staygone.handbook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.cli.Main;
import dev.staygone.app.cli.ProcessContext;
import dev.staygone.work.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps of the example's {@code run} script. */
class AskTest {
  @TempDir Path home;

  @Test
  void deletedFileStaysOutOfAnswers() throws Exception {
    Path store = home.resolve("store.json");
    Files.createDirectory(home.resolve("docs"));
    for (String file : List.of("docs/leave.md", "docs/salaries.md")) {
      Files.copy(Path.of(file), home.resolve(file));
    }
    Files.writeString(
        home.resolve("staygone.yaml"),
        Files.readString(Path.of("staygone.yaml")).replace("store.json", store.toString()));

    sync();
    String backup = Files.readString(store);
    assertAnswer("salaries.md, leave.md", "salaries.md, leave.md");

    Files.delete(home.resolve("docs/salaries.md"));
    sync();
    assertAnswer("leave.md", "leave.md");

    Files.writeString(store, backup);
    assertAnswer("salaries.md, leave.md", "leave.md");
  }

  private void assertAnswer(String found, String seen) throws SQLException {
    assertThat(Ask.answer(home, "What do engineers earn?").lines())
        .containsExactly("  the store finds: " + found, "  the user sees:   " + seen);
  }

  private void sync() {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int exit =
        Main.run(
            new ProcessContext(home, Map.of(), Clock.systemUTC(), out, out, Progress.NONE), "sync");
    assertThat(exit).as(text.toString()).isZero();
  }
}
