package dev.staygone.sources.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.testkit.SourceReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Root reads everything, so the source runs in a process of its own that gives up that right. */
@EnabledOnOs(OS.LINUX)
class UnreadableFolderTest {
  @Test
  @Timeout(60)
  void whatCannotBeReadIsNeverGone(@TempDir Path docs) throws Exception {
    for (String id :
        List.of("größe.md", "denied.md", "locked/a.md", "names/a.md", "unlisted/a.md")) {
      Files.createDirectories(docs.resolve(id).getParent());
      Files.writeString(docs.resolve(id), "x");
    }
    Map<String, String> modes =
        Map.of(
            "denied.md",
            "---------",
            "locked",
            "---------",
            "names",
            "r--------",
            "unlisted",
            "--x------");
    for (Map.Entry<String, String> mode : modes.entrySet()) {
      Files.setPosixFilePermissions(
          docs.resolve(mode.getKey()), PosixFilePermissions.fromString(mode.getValue()));
    }
    List<String> command = new ArrayList<>();
    if (Files.isReadable(docs.resolve("denied.md"))) {
      command.addAll(List.of("setpriv", "--bounding-set=-dac_override,-dac_read_search"));
    }
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), "-Dfile.encoding=UTF-8"));
    command.addAll(List.of(Child.class.getName(), docs.toString()));
    ProcessBuilder child =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    // IDs must not depend on the locale either.
    child.environment().put("LC_ALL", "C");

    String output = new String(child.start().getInputStream().readAllBytes(), UTF_8);

    assertThat(output.lines())
        .containsExactly(
            "[denied.md, größe.md] without [locked/, names/, unlisted/]",
            "The folder "
                + docs.toRealPath()
                + "/locked cannot be read: permission denied. The rest was listed.",
            "größe.md Present",
            "denied.md Denied",
            "locked/a.md Unknown",
            "locked/never.md Unknown",
            "unlisted/never.md Unknown",
            "never.md Gone",
            "[names/]",
            "Gone[evidence=EXCLUDED]");
  }

  static final class Child {
    public static void main(String[] args) {
      SourceReader reader = reader(args[0], List.of());
      SourceReader.Listed listed = reader.list();
      System.out.println(
          new TreeSet<>(listed.versions().keySet()) + " without " + listed.unreadable().keySet());
      System.out.println(listed.unreadable().get("locked/").reason());
      for (String id :
          List.of(
              "größe.md",
              "denied.md",
              "locked/a.md",
              "locked/never.md",
              "unlisted/never.md",
              "never.md")) {
        System.out.println(id + " " + reader.fetch(id).getClass().getSimpleName());
      }
      SourceReader excluding = reader(args[0], List.of("locked", "unlisted/**"));
      System.out.println(excluding.list().unreadable().keySet());
      System.out.println(excluding.fetch("locked/never.md"));
    }

    private static SourceReader reader(String path, List<String> exclude) {
      Path docs = Path.of(path);
      return new SourceReader(
          new FolderType()
              .open(
                  Settings.of("sources.docs", Map.of("path", path, "exclude", exclude), docs),
                  new ConnectorContext(docs.resolve(".staygone"), Clock.systemUTC())));
    }

    private Child() {}
  }
}
