package dev.staygone.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked far from the checkout and run with nothing but Java. */
@Timeout(300)
class ArchiveTest {
  private static final String NAME = "staygone-" + System.getProperty("staygone.version");

  @TempDir static Path outside;
  private static Path home;

  @BeforeAll
  static void unpack() throws Exception {
    Path place = Files.createDirectory(outside.resolve("my tools"));
    run(place, "tar", "-xzf", Path.of("target", NAME + ".tar.gz").toAbsolutePath().toString());
    home = place.resolve(NAME);
  }

  private static String run(Path folder, String... command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void aDeletedFileLeavesTheIndex(@TempDir Path work) throws Exception {
    String staygone =
        Files.createSymbolicLink(
                outside.resolve("staygone"), outside.relativize(home.resolve("bin/staygone")))
            .toString();
    run(work, staygone, "init");
    Path page = Files.writeString(work.resolve("docs/phare-é.html"), "<p>lighthouse");
    Files.writeString(work.resolve("docs/port.md"), "harbour");

    run(work, staygone, "sync");
    assertThat(run(work, staygone, "search", "lighthouse")).contains("phare-é.html");
    Files.delete(page);

    assertThat(run(work, staygone, "sync")).contains("1 deleted");
    assertThat(run(work, staygone, "search", "lighthouse harbour"))
        .contains("port.md")
        .doesNotContain("phare");
    assertThat(run(work, staygone, "--version").strip()).isEqualTo(NAME.replaceFirst("-", " "));
  }

  @Test
  void bashCompletesACommand() throws Exception {
    String script =
        """
        source share/bash-completion/completions/staygone
        COMP_LINE='staygone reco' COMP_WORDS=(staygone reco) COMP_CWORD=1
        _complete_staygone 2>/dev/null
        echo "${COMPREPLY[@]}"
        """;

    assertThat(run(home, "bash", "-c", script).strip()).isEqualTo("reconcile");
  }

  @Test
  void theUnitStartsAFileThatIsInTheArchive() throws IOException {
    Matcher start =
        Pattern.compile("(?m)^ExecStart=/opt/staygone/(\\S+)")
            .matcher(Files.readString(home.resolve("share/systemd/staygone.service")));

    assertThat(home.resolve(start.results().findFirst().orElseThrow().group(1))).isExecutable();
  }
}
