package dev.staygone.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  @Test
  void printsWhatTheManualShows(@TempDir Path folder) throws IOException, SQLException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    Main.run(folder, new PrintStream(printed, true, UTF_8));

    assertThat(printed.toString(UTF_8)).contains("the table holds []");
    assertThat(Files.readString(Path.of("../../docs/library.md")))
        .contains("$ examples/shop/run\n" + printed.toString(UTF_8) + "```");
  }
}
