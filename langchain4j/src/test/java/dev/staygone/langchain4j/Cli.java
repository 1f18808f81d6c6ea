package dev.staygone.langchain4j;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.app.cli.Main;
import dev.staygone.app.cli.ProcessContext;
import dev.staygone.work.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/** Runs commands in this process. */
record Cli(Path folder, Map<String, String> environment) {
  void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  String run(int exit, String... args) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int status =
        Main.run(
            new ProcessContext(folder, environment, Clock.systemUTC(), out, out, Progress.NONE),
            args);
    assertThat(status).as(text.toString()).isEqualTo(exit);
    return text.toString();
  }
}
