package dev.staygone.sources.folder;

import static dev.staygone.testkit.SourceReader.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.staygone.spi.Body;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FolderSourceTest {
  private static final List<String> TREE =
      List.of(
          "a.md",
          "B.PDF",
          "README",
          "logo.png",
          "run.sh",
          ".env.txt",
          "~$a.docx",
          ".git/x.md",
          "drafts/d.md",
          "guides/g.md",
          "guides/g.png",
          "guides/drafts/old/e.txt",
          "data/ledger.txt");

  @TempDir Path home;
  private Path docs;

  @BeforeEach
  void createFolder() throws IOException {
    docs = Files.createDirectory(home.resolve("docs"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''            | ''              | a.md B.PDF README run.sh drafts/d.md guides/g.md guides/drafts/old/e.txt
      *.md          | ''              | a.md drafts/d.md guides/g.md
      *.{pdf,sh}    | ''              | B.PDF run.sh
      ./[a-b].*     | ?.pdf           | a.md
      /*.md         | ''              | a.md
      guides        | ''              | guides/g.md guides/drafts/old/e.txt
      guides/**     | old/            | guides/g.md guides/g.png
      guides/**/*.md| ''              | guides/g.md
      .git          | ''              | .git/x.md
      *.txt         | ''              | guides/drafts/old/e.txt
      ''            | drafts          | a.md B.PDF README run.sh guides/g.md
      ''            | /drafts README/ | a.md B.PDF README run.sh guides/g.md guides/drafts/old/e.txt
      ''            | **/drafts/** *.md | B.PDF README run.sh
      """)
  void listingAndProbeAgreeOnTheScope(String include, String exclude, String expected)
      throws IOException {
    for (String id : TREE) {
      write(id, "x");
    }
    SourceReader reader = reader(Map.of("include", words(include), "exclude", words(exclude)));

    assertThat(reader.ids()).containsExactlyInAnyOrderElementsOf(words(expected));
    reader
        .fetch(TREE)
        .forEach(
            (id, answer) ->
                assertThat(answer instanceof FetchAnswer.Present ? "present" : answer)
                    .as(id)
                    .isEqualTo(words(expected).contains(id) ? "present" : FetchAnswer.EXCLUDED));
    for (String id : TREE) {
      Files.delete(docs.resolve(id));
    }
    assertThat(reader.fetch(TREE).values()).containsOnly(FetchAnswer.GONE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$RECYCLE.BIN/S-1-5-21-1",
        "$Recycle.Bin",
        "RECYCLER",
        "Recycler/S-1-5-21-7",
        "hr/#recycle",
        "@Recycle",
        "#SNAPSHOT/GMT+01",
        "@Recently-Snapshot",
        "~snapshot",
        ".snapshot",
        ".zfs",
        ".Trash-1000/files",
        "@GMT-2024.05.01-12.00.00",
        "System Volume Information"
      })
  void aSystemsTrashAndSnapshotsAreLeftOutWhateverAWildcardTakes(String bin) throws IOException {
    List<String> kept = List.of("recycled/a.md", "trash/a.md", "snapshots/a.md", "#recycle.md");
    for (String id : kept) {
      write(id, "x");
    }
    write(bin + "/a.md", "x");

    for (List<String> include : List.of(List.<String>of(), List.of("**", ".*"))) {
      SourceReader reader = reader(Map.of("include", include));
      assertThat(reader.ids()).containsExactlyInAnyOrderElementsOf(kept);
      assertThat(reader.fetch(bin + "/a.md")).isEqualTo(FetchAnswer.EXCLUDED);
    }
    assertThat(reader(Map.of("include", List.of(bin.split("/")))).ids()).contains(bin + "/a.md");
  }

  @ParameterizedTest
  @CsvSource({
    "include,!a",
    "include,a\\b",
    "exclude,../a",
    "exclude,[a",
    "exclude,{a",
    "include,''",
    "max_file_size,big",
    "max_file_size,0",
    "max_file_size,1GB"
  })
  void aWrongSettingIsNamed(String key, String value) {
    assertThatThrownBy(() -> open(Map.of(key, value)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("sources.docs." + key);
  }

  @Test
  void theDataFolderIsNoSource() {
    assertThatThrownBy(() -> open(Map.of("path", "docs/data")))
        .hasMessageContaining("within data_dir");
  }

  @Test
  void anEditThatKeepsSizeAndTimeMovesTheVersion() throws IOException {
    FileTime time = Files.getLastModifiedTime(write("a.md", "old"));
    SourceReader reader = reader(Map.of());
    String before = reader.present("a.md").version();

    Files.setLastModifiedTime(write("a.md", "new"), time);

    assertThat(reader.list().versions().get("a.md")).isNotEqualTo(before);
  }

  @Test
  void anOversizedFileIsUnusableUntilTheLimitIsRaised() throws IOException {
    write("big.txt", "x".repeat(1024));
    FetchAnswer.Present refused = reader(Map.of("max_file_size", "1 kB")).present("big.txt");
    SourceReader raised = reader(Map.of("max_file_size", "1KiB"));

    assertThat(refused.content().body()).isInstanceOf(Body.Unusable.class);
    assertThat(raised.list().versions().get("big.txt")).isNotEqualTo(refused.version());
    assertThat(text(raised.present("big.txt"))).hasSize(1024);
  }

  @Test
  void onlyAListedSpellingNamesAFile() throws IOException {
    write("sub/a.md", "x");
    Files.createDirectory(docs.resolve("folder.md"));
    Path outside = Files.writeString(home.resolve("x.md"), "outside");

    List<String> ids =
        List.of(
            "../x.md",
            "sub/%61.md",
            "sub/a.md#page=2",
            "sub/a.md_part_0",
            "sub/a.md:3:1",
            "sub/a.md/member.md",
            "sub/../../x.md",
            outside.toString(),
            "./sub/a.md",
            "sub//a.md",
            "/sub/a.md",
            "sub/a.md/",
            "sub\\a.md",
            "folder.md",
            ".",
            "a\0.md",
            "C:\\docs\\b.md",
            "https://example.test/b.md",
            "cafe\u0301.md");
    Files.writeString(Path.of(URI.create(docs.toUri() + "caf%C3%A9.md")), "x");
    SourceReader reader = reader(Map.of());

    assertThat(reader.fetch(ids))
        .allSatisfy((id, answer) -> assertThat(answer).as(id).isEqualTo(FetchAnswer.EXCLUDED));
    assertThat(
            reader
                .fetch(
                    List.of(
                        "./%2E%2E/x.md",
                        "sub/b.md#page=2", "./sub/b.md", "sub\\b.md", "./%zz.md", "./a?b.md"))
                .values())
        .containsOnly(FetchAnswer.GONE);
    assertThat(reader.fetch("SUB/a.md")).isInstanceOf(FetchAnswer.Gone.class);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void noLinkLeavesTheFolderOrGivesAFileASecondName() throws Exception {
    write("sub/a.md", "x");
    Files.writeString(home.resolve("x.md"), "outside");
    shell(
        "ln -s . loop; ln -s .. up; ln -s sub alias; ln -s ../x.md x.md; ln -s self.md self.md;"
            + " ln -s ../disk unmounted; ln -s sub/never.md dangling.md; mkfifo pipe.md; ln -s docs ../link");
    SourceReader reader = reader(Map.of("path", "link"));

    assertThat(reader.ids()).containsExactly("sub/a.md");
    assertThat(text(reader.present("sub/a.md"))).isEqualTo("x");
    assertThat(
            reader
                .fetch(
                    List.of(
                        "loop/sub/a.md",
                        "up/x.md",
                        "alias/a.md",
                        "x.md",
                        "self.md",
                        "pipe.md",
                        "unmounted/a.md"))
                .values())
        .containsOnly(FetchAnswer.EXCLUDED);
    assertThat(reader.fetch(List.of("alias/never.md", "dangling.md")).values())
        .containsOnly(FetchAnswer.GONE);
    assertThatThrownBy(reader(Map.of("path", "docs/pipe.md"))::list)
        .hasMessageContaining("not a folder");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aKubernetesVolumeIsReadThroughItsLinksAcrossAnUpdate() throws IOException {
    write("..1/guide.md", "old");
    write("..1/sub/deep.md", "deep");
    write("..2/guide.md", "new");
    shell(
        "ln -s ..1 ..data; ln -s ..data/guide.md guide.md; ln -s ..data/sub sub; ln -s guide.md twin.md; ln -s .. ..1/sub/up");
    SourceReader reader = reader(Map.of());

    assertThat(reader(Map.of()).fetch("twin.md")).isEqualTo(FetchAnswer.EXCLUDED);
    assertThat(text(reader(Map.of()).present("sub/deep.md"))).isEqualTo("deep");
    assertThat(reader.ids()).containsExactlyInAnyOrder("guide.md", "sub/deep.md");

    shell("ln -sfn ..2 ..data; rm -r ..1 sub");

    assertThat(text(reader.present("guide.md"))).isEqualTo("new");
    assertThat(reader.list().versions())
        .containsExactly(entry("guide.md", reader.present("guide.md").version()));
    assertThat(reader.fetch("sub/deep.md")).isEqualTo(FetchAnswer.GONE);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLinkIsNoWayRoundARule() throws IOException {
    for (String id :
        List.of("drafts/a.md", ".env", "id_rsa", "#recycle/a.md", "data/a.md", ".git/config")) {
      write(id, "x");
    }
    shell(
        "ln -s drafts/a.md 1.md; ln -s .env 2.md; ln -s id_rsa 3.md; ln -s '#recycle/a.md' 4.md;"
            + " ln -s data/a.md 5.md; ln -s .git/config 6.md; ln -s drafts open");
    SourceReader reader = reader(Map.of("exclude", "drafts"));

    assertThat(reader.ids()).isEmpty();
    assertThat(reader.fetch(words("1.md 2.md 3.md 4.md 5.md 6.md open/a.md")).values())
        .containsOnly(FetchAnswer.EXCLUDED);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void namesThatAreNotUtf8StayApartAndReadable() throws Exception {
    shell("printf one > \"$(printf 'caf\\351.md')\"; printf two > \"$(printf 'caf\\350.md')\"");
    write("caf%E9.md", "three");
    write("cafe\u0301.md", "four");
    SourceReader reader = reader(Map.of());

    assertThat(reader.ids())
        .map(id -> id + "=" + text(reader.present(id)))
        .containsExactlyInAnyOrder(
            "./caf%E9.md=one", "./caf%E8.md=two", "caf%E9.md=three", "cafe\u0301.md=four");
  }

  @Test
  void whatVanishesDuringTheWalkIsPassedOver() throws IOException {
    for (String id : List.of("a/1.md", "a/2.md", "b/1.md", "b/2.md")) {
      write(id, "x");
    }

    assertThat(listThen(() -> shell("rm -r a b"))).hasSize(1);
  }

  @Test
  void aRootThatVanishesDuringTheWalkFailsIt() throws IOException {
    write("a.md", "x");
    write("b.md", "x");

    assertThatThrownBy(() -> listThen(() -> shell("mv ../docs ../away")))
        .isInstanceOf(Problem.class);
  }

  @Test
  void aFileThatChangesWhileReadIsReadAgainOrUnknown() throws IOException {
    write("a.md", "old");
    AtomicInteger edits = new AtomicInteger(1);
    // The source consults the clock between a file's stamp and its bytes.
    InstantSource editing =
        () -> {
          if (edits.getAndDecrement() > 0) {
            shell("printf er >> a.md");
          }
          return Instant.now();
        };
    SourceReader reader = new SourceReader(open(Map.of(), editing.withZone(ZoneOffset.UTC)));

    FetchAnswer.Present record = reader.present("a.md");
    assertThat(text(record)).isEqualTo("older");
    assertThat(record.version()).isEqualTo(reader.list().versions().get("a.md"));

    edits.set(100);
    assertThat(reader.fetch("a.md")).isInstanceOf(FetchAnswer.Unknown.class);
  }

  /** Lists, and acts once the first file is listed. */
  private List<String> listThen(Runnable action) {
    List<String> ids = new ArrayList<>();
    open(Map.of())
        .list(
            null,
            new Source.Listing() {
              @Override
              public void add(String id, String version) {
                ids.add(id);
                if (ids.size() == 1) {
                  action.run();
                }
              }

              @Override
              public void checkpoint(String resumeAt) {}

              @Override
              public void asOf(Instant time) {}
            });
    return ids;
  }

  private void shell(String script) {
    try {
      assertThat(new ProcessBuilder("sh", "-ec", script).directory(docs.toFile()).start().waitFor())
          .isZero();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" "));
  }

  private Path write(String id, String text) throws IOException {
    Files.createDirectories(docs.resolve(id).getParent());
    return Files.writeString(docs.resolve(id), text);
  }

  private SourceReader reader(Map<String, Object> settings) {
    return new SourceReader(open(settings));
  }

  private Source open(Map<String, Object> settings) {
    return open(settings, Clock.systemUTC());
  }

  private Source open(Map<String, Object> settings, Clock clock) {
    Map<String, Object> all = new HashMap<>(settings);
    all.putIfAbsent("path", "docs");
    return new FolderType()
        .open(
            Settings.of("sources.docs", all, home),
            new ConnectorContext(docs.resolve("data"), clock));
  }
}
