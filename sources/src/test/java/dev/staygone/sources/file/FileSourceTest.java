package dev.staygone.sources.file;

import static dev.staygone.testkit.SourceReader.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.staygone.spi.Advice;
import dev.staygone.spi.Body;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import dev.staygone.testkit.SourceReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSourceTest {
  private static final String MANY =
      IntStream.range(0, 100_000)
          .mapToObj(i -> "r" + i + ",old\n")
          .collect(Collectors.joining("", "id,body\n", ""));

  @TempDir Path home;
  private final List<Source> opened = new ArrayList<>();

  @AfterEach
  void close() {
    opened.forEach(Source::close);
  }

  @Test
  void isFoundByItsName() {
    assertThat(ServiceLoader.load(SourceType.class))
        .map(SourceType::name)
        .contains("file", "folder");
  }

  @Test
  void mapsFieldsToARecord() throws IOException {
    Instant exported = Instant.parse("2024-05-01T00:00:00Z");
    Files.setLastModifiedTime(
        write("Key;Name;Intro;Body;Price\n1;Mug;Blue;Holds tea;4,50\n"), FileTime.from(exported));
    SourceReader reader =
        reader(Map.of("id", "key", "title", "name", "text", List.of("intro", "body")));

    assertThat(reader.list().asOf()).isEqualTo(exported);
    assertThat(reader.present("1").content())
        .isEqualTo(
            new RecordContent("Mug", new Body.Text("Blue\n\nHolds tea"), Map.of("Price", "4,50")));
    assertThat(reader.present("1").readers()).isEqualTo(Readers.EVERYONE);
  }

  @Test
  void aNumberAndItsStringAreOneRecordAtOneVersionInAnyFormat() throws IOException {
    SourceReader reader = reader(Map.of("text", "body"));
    write("{\"id\":42,\"body\":\"x\",\"a\":1,\"b\":2}");
    Map<String, String> versions = reader.list().versions();
    assertThat(versions.get("42")).isNotNull();

    for (String same :
        List.of("{\"b\":2,\"a\":1,\"id\":\"42\",\"body\":\"x\"}", "b;body;a;id\n2;x;1;42\n")) {
      write(same);
      assertThat(reader.list().versions()).isEqualTo(versions);
    }
  }

  @Test
  void everyPartOfARecordMovesItsVersion() throws IOException {
    write("id,t,b,r,o\n1,a,b,c,d\n2,x,b,c,d\n3,a,x,c,d\n4,a,b,x,d\n5,a,b,c,x\n6,ab,,c,d\n");

    assertThat(reader(Map.of("title", "t", "text", "b", "readers", "r")).list().versions().values())
        .hasSize(6)
        .doesNotHaveDuplicates();
  }

  @Test
  void aRowShortenedToNothingStaysLiveAtANewVersion() throws IOException {
    SourceReader reader = reader(Map.of("text", "body"));
    write("{\"id\":1,\"body\":\"secret\"}\n{\"id\":2,\"body\":\"x\"}");
    String before = reader.list().versions().get("1");

    write("{\"id\":1}\n{\"id\":2,\"body\":\"x\"}");

    assertThat(reader.list().versions().get("1")).isNotNull().isNotEqualTo(before);
    assertThat(text(reader.present("1"))).isEmpty();
  }

  @Test
  void aListOfIdsHasOneConstantVersion() throws IOException {
    write("id\nA\na\n");
    SourceReader reader = reader(Map.of());

    assertThat(reader.list().versions()).containsExactly(entry("A", "-"), entry("a", "-"));
    assertThat(reader.present("a"))
        .isEqualTo(new FetchAnswer.Present(RecordContent.EMPTY, Readers.EVERYONE, "-"));
  }

  @Test
  void readersFailClosed() throws IOException {
    SourceReader reader = reader(Map.of("readers", "r"));
    write("id,r\n1,ann; bo\n2,\"[\"\"a,b\"\"]\"\n3,\n4,[ann\n5,\"[\"\"ann\"\"] x\"\n");
    assertThat(reader.readAll().values())
        .map(FetchAnswer.Present::readers)
        .containsExactly(
            Readers.only("ann", "bo"),
            Readers.only("a,b"),
            Readers.NO_ONE,
            Readers.NO_ONE,
            Readers.NO_ONE);

    write(
        """
        {"id":1,"r":["ann"]} {"id":2,"r":[]} {"id":3,"r":null} {"id":4}
        {"id":5,"r":"ann"} {"id":6,"r":["ann",7]} {"id":7,"r":{"ann":true}}
        """);
    Map<String, FetchAnswer.Present> records = reader.readAll();
    assertThat(records.remove("1").readers()).isEqualTo(Readers.only("ann"));
    assertThat(records.values())
        .hasSize(6)
        .map(FetchAnswer.Present::readers)
        .containsOnly(Readers.NO_ONE);
  }

  @Test
  void theLastRowOfARepeatedIdCountsHoweverFarDownItIs() throws IOException {
    write(MANY.replace("r50000,old", "r2,middle") + "r1,new\n");
    SourceReader reader = reader(Map.of("text", "body"));

    Map<String, FetchAnswer> answers =
        reader.fetch(List.of("r99999", "r1", "r50000", "r2", "r0", "r32768"));

    assertThat(answers.remove("r50000")).isEqualTo(FetchAnswer.GONE);
    Map<String, String> versions = reader.list().versions();
    Map.of("r0", "old", "r1", "new", "r2", "middle", "r32768", "old", "r99999", "old")
        .forEach(
            (id, body) -> {
              FetchAnswer.Present record = (FetchAnswer.Present) answers.get(id);
              assertThat(text(record)).isEqualTo(body);
              assertThat(record.version()).isEqualTo(versions.get(id));
            });
    close();
    assertThat(home.resolve("data")).isEmptyDirectory();
  }

  @Test
  void aProbeSeesAnEditThatKeepsSizeAndTime() throws IOException {
    Path file = write("id\na\n");
    FileTime time = Files.getLastModifiedTime(file);
    SourceReader reader = reader(Map.of());
    assertThat(reader.ids()).containsExactly("a");

    Files.setLastModifiedTime(write("id\nb\n"), time);

    assertThat(reader.fetch("b")).isInstanceOf(FetchAnswer.Present.class);
    assertThat(reader.fetch("a")).isEqualTo(FetchAnswer.GONE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "id,body\na,x\nb", "id,body\na,x\n,y\n", "id,bdoy\na,x\n", "{\"id\":\"a\"}"})
  void aMalformedExportProvesNothing(String export) throws IOException {
    SourceReader reader = reader(Map.of("text", "body"));
    write("id,body\na,x\n");
    assertThat(reader.ids()).containsExactly("a");

    write(export);

    assertThatThrownBy(reader::list).isInstanceOf(Problem.class);
    assertThatThrownBy(reader::readAll).isInstanceOf(Problem.class);
    assertThat(reader.fetch(List.of("a", "never")).values())
        .hasOnlyElementsOfType(FetchAnswer.Unknown.class);
  }

  @Test
  void noRowIsReadFromAnExportThatChangedMidway() throws IOException {
    write(MANY);
    Source source = open(Map.of("text", "body"));
    Set<String> bodies = new HashSet<>();

    assertThatThrownBy(
            () ->
                source
                    .bulkRead()
                    .orElseThrow()
                    .readAll(
                        (id, record) -> {
                          if (bodies.add(text((FetchAnswer.Present) record))) {
                            rewrite(MANY.replace("old", "new"));
                          }
                        }))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("changed while it was being read");

    assertThat(bodies).containsExactly("old");
  }

  @Test
  void aProbeOfAnExportThatIsCutMidwayIsUnknown() throws IOException {
    write(MANY);
    Map<String, FetchAnswer> answers = new HashMap<>();

    open(Map.of())
        .fetch(
            List.of("r0", "r99999"),
            (id, answer) -> {
              answers.put(id, answer);
              rewrite("id,body\n");
            });

    assertThat(answers.get("r0")).isInstanceOf(FetchAnswer.Present.class);
    assertThat(answers.get("r99999")).isInstanceOf(FetchAnswer.Unknown.class);
  }

  @Test
  void rowsThatShareAnIdAndDifferAreNamedByTheirLines() throws IOException {
    SourceReader reader = reader(Map.of("text", "body"));
    write(MANY + "r1,old\n");
    assertThat(reader.list().warnings()).isEmpty();

    write(MANY + "r1,old\nr7,new\nr60000,new\n");
    assertThat(reader.list().warnings())
        .singleElement()
        .extracting(Advice::cause)
        .asString()
        .contains("in 2 rows", "line 100003 replaces line 9, line 100004 replaces line 60002.")
        .doesNotContain("r60000");
  }

  @ParameterizedTest
  @CsvSource({
    "*, 2024-05-01, true",
    "*, TRUE, true",
    "*, '', false",
    "*, NULL, false",
    "*, \\N, false",
    "*, False, false",
    "*, f, false",
    "*, 0.0, false",
    "*, NaT, false",
    "*, 0000-00-00 00:00:00, false",
    "*, 0001-01-01T00:00:00Z, false",
    "true, t, true",
    "true, 1, true",
    "true, 0, false",
    "false, no, true",
    "false, '', false",
    "trashed, ' Trashed', true",
    "trashed, current, false",
    "n, f, false"
  })
  void aMarkedRowIsNotListedAndIsGone(String mark, String value, boolean gone) throws IOException {
    write("id,body,Flag\na,text," + value + "\n");
    SourceReader reader = reader(Map.of("text", "body", "gone_when", Map.of("flag", mark)));

    assertThat(reader.ids().isEmpty()).isEqualTo(gone);
    assertThat(reader.fetch("a").equals(FetchAnswer.TRASHED)).isEqualTo(gone);
  }

  @Test
  void theColumnOfAMarkMustBeInACsvHeaderAndMayBeLeftOutOfJson() throws IOException {
    SourceReader reader = reader(Map.of("gone_when", Map.of("/deleted_at", "*")));
    write("{\"id\":1}\n");
    assertThat(reader.ids()).containsExactly("1");
    write("{\"id\":1}\n{\"id\":2,\"deleted_at\":null}\n{\"id\":3,\"deleted_at\":17}");
    assertThat(reader.ids()).containsExactly("1", "2");

    write("id,deleted\n1,\n");
    assertThatThrownBy(reader::list).hasMessageContaining("'deleted_at'");
    write("{\"id\":1,\"meta\":{}}\n{\"id\":2,\"meta\":{\"deleted\":true}}");
    assertThat(reader(Map.of("gone_when", Map.of("/meta/deleted", "*"))).ids())
        .containsExactly("1");
  }

  @Test
  void aColumnThatLooksLikeAMarkIsPointedOutUntilTheConfigNamesIt() throws IOException {
    write("id,isDeleted,Status,deleted_by,state\n1,0,open,,Ohio\n2,0,Trashed,,Utah\n");

    assertThat(reader(Map.of()).list().warnings())
        .map(Advice::nextStep)
        .satisfiesExactly(
            step -> assertThat(step).contains("{isDeleted: \"*\"}"),
            step -> assertThat(step).contains("{Status: \"trashed\"}"));
    SourceReader.Listed listed =
        reader(Map.of("gone_when", Map.of("isdeleted", "*", "status", List.of()))).list();
    assertThat(listed.warnings()).isEmpty();
    assertThat(listed.versions()).containsOnlyKeys("1", "2");
  }

  @Test
  void eachAnswerFollowsTheTimeOfTheExportThatGivesIt() throws IOException {
    Source source = open(Map.of("text", "body"));
    write("id,body\na,redacted\n");
    new SourceReader(source).list();
    Instant older = Instant.parse("2024-05-01T00:00:00Z");
    Files.setLastModifiedTime(write("id,body\na,secret\n"), FileTime.from(older));
    List<Object> said = new ArrayList<>();

    Source.Answers answers =
        new Source.Answers() {
          @Override
          public void asOf(Instant time) {
            said.add(time);
          }

          @Override
          public void accept(String id, FetchAnswer answer) {
            said.add(id);
          }
        };
    source.fetch(List.of("a"), answers);
    source.bulkRead().orElseThrow().readAll(answers);

    assertThat(said).containsExactly(older, "a", older, "a");
  }

  @Test
  void aRepeatedColumnGivesAllItsValues() throws IOException {
    write(
        "key,Comment,Labels,comment,Labels,r,r,s,s\n1,one,a,two,b,ann,bo;cy,,\n2,,,three,c,,,,\n3,x,,,,,,open,gone\n");
    SourceReader reader =
        reader(
            Map.of(
                "id", "key", "text", "comment", "readers", "r", "gone_when", Map.of("s", "gone")));

    assertThat(reader.ids()).containsExactly("1", "2");
    assertThat(reader.present("1").content())
        .isEqualTo(
            new RecordContent(
                "", new Body.Text("one\n\ntwo"), Map.of("Labels", "[\"a\",\"b\"]", "s", "")));
    assertThat(reader.present("1").readers()).isEqualTo(Readers.only("ann", "bo", "cy"));
    assertThat(reader.present("2").content().fields()).containsEntry("Labels", "c");
    assertThat(reader.present("2").readers()).isEqualTo(Readers.NO_ONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"$oid":"65f0"}                           | 65f0
          {"$numberLong":"9007199254740993"}        | 9007199254740993
          {"$date":"1970-01-01T00:00:01.000Z"}      | 1970-01-01T00:00:01Z
          {"$date":{"$numberLong":"1000"}}          | 1970-01-01T00:00:01Z
          {"$binary":{"base64":"AAAAAAAAAAAAAAAAAAAAAQ==","subType":"04"}} | 00000000-0000-0000-0000-000000000001
          """)
  void aWrappedIdIsItsText(String wrapped, String id) throws IOException {
    write("{\"_id\":" + wrapped + ",\"body\":\"x\",\"n\":{\"$numberInt\":\"7\"}}");
    SourceReader reader = reader(Map.of("id", "_id", "text", "body"));

    assertThat(reader.ids()).containsExactly(id);
    assertThat(reader.present(id).content().fields()).containsExactly(entry("n", "7"));
  }

  @Test
  void whatWasAlwaysReadIsReadAsBefore() throws IOException {
    write(
        "{\"list\":[{\"id\":5}],\"a.b\":\"flat\",\"a\":{\"b\":\"deep\"},\"n\":{\"$numberInt\":\"7\"},\"id\":1}");

    assertThat(reader(Map.of("text", List.of("a.b", "n"))).present("1").content())
        .isEqualTo(
            new RecordContent(
                "",
                new Body.Text("flat\n\n{\"$numberInt\":\"7\"}"),
                Map.of("list", "[{\"id\":5}]", "a", "{\"b\":\"deep\"}")));
  }

  @Test
  void readsNestedFieldsInAWrapper() throws IOException {
    write(
        """
        {"startAt":0,"total":1,"names":[{"x":1}],"issues":[{"key":"OPS-1","fields":{"Summary":"Boiler",
          "description":{"type":"doc","content":[{"type":"paragraph","content":[{"type":"text","text":"It "},{"type":"text","text":"leaks."}]}]},
          "comments":[{"body":"one"},{"body":"two"}],"status":{"name":"Open"},"cost":1.50,"acl":["ann"]}}],"isLast":true}
        """);
    SourceReader reader =
        reader(
            Map.of(
                "id",
                "key",
                "title",
                "fields.summary",
                "text",
                List.of("/fields/description", "fields.comments.body"),
                "readers",
                "fields.acl",
                "fields",
                Map.of("status", "fields.status.name", "cost", "fields.cost")));

    assertThat(reader.ids()).containsExactly("OPS-1");
    assertThat(reader.present("OPS-1").content())
        .isEqualTo(
            new RecordContent(
                "Boiler",
                new Body.Text("It leaks.\n\none\n\ntwo"),
                Map.of("status", "Open", "cost", "1.50")));
    assertThat(reader.present("OPS-1").readers()).isEqualTo(Readers.only("ann"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a":[{"id":1}],"b":[{"id":2}]}             | several lists
          {"a":[{"id":1}]} {"a":[{"id":2}]}           | neither one object
          {"startAt":0,"total":2,"a":[{"id":1}]}      | only a part
          {"a":[{"id":1}],"has_more":true}            | only a part
          {"a":[{"id":1},{"id":2                      | cut off
          {"a":[{"id":1}]                             | cut off
          """)
  void aDoubtfulWrapperIsRefused(String export, String cause) throws IOException {
    write(export);

    assertThatThrownBy(reader(Map.of())::list).hasMessageContaining(cause);
  }

  @Test
  void aNamedWrapperMayRepeat() throws IOException {
    write(
        "{\"d\":{\"a\":[{\"id\":1}]},\"b\":[{\"id\":9}],\"has_more\":true}\n{\"d\":{\"a\":[{\"id\":2}]}}");

    assertThat(reader(Map.of("rows", "d.a")).ids()).containsExactly("1", "2");
    assertThatThrownBy(reader(Map.of("rows", "a"))::list).hasMessageContaining("no list of rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,Mug,10.50/b,Cup,20/Total,,30.50       | a b
          a,Mug,10/b,Cup,20/,Grand total,31       | a b
          a,Mug,10/b,Cup,20/,,30                  | a b
          1,Mug,10/2,Cup,20/TOTAL:,,$7            | 1 2
          a,Mug,10/b,Cup,20/Total,An oil firm,30  | a b Total
          a,Mug,10/b,Cup,20/Total,,7              | a b Total
          a,,1/b,,2/Total,,3                      | a b Total
          a,Mug,10/Total,,10/b,Cup,20             | a Total b
          Total,,10                               | Total
          """)
  void aRowOfTotalsIsNoRecordAndARecordCalledTotalIsOne(String rows, String ids)
      throws IOException {
    write("id,body,price\n" + rows.replace('/', '\n'));

    assertThat(reader(Map.of("text", "body")).ids()).containsExactly(ids.split(" "));
  }

  @Test
  void aUrlThatIsTheIdIsAFieldToo() throws IOException {
    write("URL,body\nhttps://example.com/a,x\n");

    assertThat(
            reader(Map.of("id", "url", "text", "body"))
                .present("https://example.com/a")
                .content()
                .fields())
        .containsExactly(entry("url", "https://example.com/a"));
  }

  @Test
  void takesAFormatAndAnEncoding() throws IOException {
    Files.writeString(home.resolve("export"), "[key],body\nä,ö\n", StandardCharsets.ISO_8859_1);

    assertThat(reader(Map.of("id", "[key]", "format", "CSV", "encoding", "windows-1252")).ids())
        .containsExactly("ä");
    assertThatThrownBy(() -> open(Map.of("encoding", "ansi?")))
        .hasMessageContaining("sources.export.encoding");
    assertThatThrownBy(() -> open(Map.of("format", "xlsx")))
        .hasMessageContaining("one of csv, jsonl");
  }

  private void rewrite(String text) {
    try {
      write(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path write(String text) throws IOException {
    return Files.writeString(home.resolve("export"), text);
  }

  private SourceReader reader(Map<String, Object> settings) {
    return new SourceReader(open(settings));
  }

  private Source open(Map<String, Object> settings) {
    Map<String, Object> all = new HashMap<>(settings);
    all.put("path", "export");
    Source source =
        new FileType()
            .open(
                Settings.of("sources.export", all, home),
                new ConnectorContext(home.resolve("data"), Clock.systemUTC()));
    opened.add(source);
    return source;
  }
}
