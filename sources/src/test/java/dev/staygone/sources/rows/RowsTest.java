package dev.staygone.sources.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.staygone.spi.Ids;
import dev.staygone.spi.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowsTest {
  @Test
  void aListOfIdsIsRefusedAtALineThatNoIdCouldFill(@TempDir Path home) throws IOException {
    Path list = home.resolve("ids.txt");
    String longest = "a".repeat(Ids.MAX_LENGTH);
    assertThat(IdFile.read(Files.writeString(list, "b\r" + longest + "\r\nc"), 9))
        .extracting(IdFile.Entry::id)
        .containsExactly("b", longest, "c");

    // What follows is not valid UTF-8, so a reader that went on would complain of that.
    Files.writeString(list, "b\n" + "a".repeat(1 << 20));
    Files.write(list, new byte[] {(byte) 0xff}, StandardOpenOption.APPEND);

    assertThatThrownBy(() -> IdFile.read(list, 9)).hasMessageContaining("line 2: the ID is longer");
  }

  private static final String CLEAN = "id,text\n007,größe\nb,two\n";
  private static final List<String> EXPECTED = List.of("007=größe", "b=two");

  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "id;text\r\n007;größe\r\nb;two\r\n",
        "id\ttext\r007\tgröße\rb\ttwo",
        "\uFEFF\"id\",\"text\"\n\"007\",\"größe\"\nb,two\n",
        " ID , Text\u00A0\n007,größe\nb,two\n",
        "\n\nid,text\n\n007,größe\n,\n  \nb,two\n,,,\n",
        "Pages, as of Monday, with \"notes\n\nid;text\n007;größe\nb;two\n",
        "Export;\nid;text\n007;größe\nb;two\n",
        "Exported,Monday\n\nid,text\n007,größe\nb,two\n",
        "sep=|\nid|text\n007|größe\nb|two\n",
        "id,text,,\n007,größe,,\nb,two,,\n",
        "id,text\n007,größe,\nb,two,\n",
        ",text,id\n0,größe,007\n1,two,b\n",
        "id;text;\"price,\nnet\"\n007;größe;1,5\nb;two;2\n",
        "{\"id\":\"007\",\"text\":\"größe\"}\r\n\r\n{\"Text\":\"two\",\"ID\":\"b\"}",
        "\uFEFF[\n {\"id\": \"007\",\n  \"text\": \"größe\"},\n {\"id\":\"b\",\"text\":\"two\"}\n]\n"
      })
  void readsFilesAsPeopleSaveThem(String text) throws IOException {
    assertThat(pairs(write("export", text))).isEqualTo(EXPECTED);
  }

  @Test
  void readsUtf16ByItsMarkAndOtherEncodingsByName() throws IOException {
    Path file = home.resolve("a.csv");
    assertThat(pairs(Files.writeString(file, "\uFEFF" + CLEAN, UTF_16LE))).isEqualTo(EXPECTED);
    assertThat(pairs(Files.writeString(file, "\uFEFF" + CLEAN, UTF_16BE))).isEqualTo(EXPECTED);
    Files.writeString(file, CLEAN, ISO_8859_1);
    try (Rows rows = Rows.open(file, List.of("id"), RowFormat.CSV, ISO_8859_1)) {
      assertThat(rows.next().text("text")).isEqualTo("größe");
    }
  }

  @Test
  void countsLinesAsAnEditorDoes() throws IOException {
    Path csv = write("a.csv", "Title\r\n\r\nid,text\r\na,\"x\r\ny\"\r\n\r\nb,z\r\n");
    assertThat(read(csv)).map(Row::line).containsExactly(4L, 7L);
    assertThat(read(csv).get(1).problem("it is wrong", "Fix it."))
        .hasMessage(csv + ", line 7: it is wrong.");
    assertThat(read(write("a.jsonl", "\n{\"id\":1}\n\n{\"id\":2}\n")))
        .map(Row::line)
        .containsExactly(2L, 4L);
  }

  @Test
  void keepsTheIdsOfOneColumnExact() throws IOException {
    assertThat(read(write("a.csv", "id\n a \n1e3\na;b\n#c\nid\n\"d,e\"\n5\" disk\n")))
        .map(row -> row.id("id"))
        .containsExactly(" a ", "1e3", "a;b", "#c", "id", "d,e", "5\" disk");
  }

  @Test
  void keepsJsonValuesAsWritten() throws IOException {
    String json =
        "{\"id\":12345678901234567890123,\"Price\":1.50,\"on\":true,\"no\":null,\"word\":\"null\","
            + "\"deep\":{\"a\": [1e400, 0.10, \"é\", null]}}";

    Row row = read(write("a.jsonl", json)).get(0);

    assertThat(row.id("id")).isEqualTo("12345678901234567890123");
    assertThat(Stream.of("price", "on", "no", "word", "deep", "other").map(row::kind))
        .containsExactly(
            Row.Kind.NUMBER,
            Row.Kind.BOOLEAN,
            Row.Kind.NULL,
            Row.Kind.TEXT,
            Row.Kind.NESTED,
            Row.Kind.ABSENT);
    assertThat(row.others(List.of("ID", "On", "other")))
        .containsExactly(
            entry("Price", "1.50"),
            entry("word", "null"),
            entry("deep", "{\"a\":[1e400,0.10,\"é\",null]}"));
  }

  static Stream<Arguments> brokenFiles() {
    String first = "{\"id\":\"a\"}\n";
    return Stream.of(
        arguments("a.csv", "", "is empty"),
        arguments("a.csv", "key,text\n1,secret\n", "has no header with the column 'id'"),
        arguments("a.csv", "key,language\nsecret,id\n", "line 2: this looks like the header"),
        arguments("a.csv", "id,a;id\n", "line 1: the header can be split by more than one"),
        arguments("a.csv", "id,text,ID\n", "line 1: the header has the column 'id' twice"),
        arguments("a.csv", "id, \"op\"\n", "line 1: column 2 has a space before its opening quote"),
        arguments("a.csv", "op, id\ndelete, secret\n", "line 2: the column 'id' has spaces around"),
        arguments("a.csv", "id,text\na,b\nc,\"secret\nd,e\n", "line 3: a quote is never closed"),
        arguments("a.csv", "id,text\na,\"b\"secret\n", "line 2: text follows a closing quote"),
        arguments(
            "a.csv", "id,text\na,b,secret\n", "line 2: the row has 3 fields and the header has 2"),
        arguments(
            "a.csv",
            "id,a,b\n1,x,\n2,y,secret,\n",
            "line 3: the row has 4 fields and the rows above have 3"),
        arguments(
            "a.csv", "id,text\na,b\nsecret", "line 3: the row has 1 field and the header has 2"),
        arguments("a.csv", "id,text\na,b\nid,text\n", "line 3: the header appears again"),
        arguments("a.csv", "id,text\n,secret\n", "line 2: the ID is empty"),
        arguments("a.csv", "i\0d\0\n\0", "line 1: the text has NUL characters"),
        arguments("a.jsonl", first + "{\"id\":\"secret", "line 2: the JSON is never closed"),
        arguments("a.json", "[" + first, "line 2: the JSON is never closed"),
        arguments(
            "a.jsonl", first + "{\"id\":\"secret\"\n" + first, "line 2: the row is not valid JSON"),
        arguments("a.jsonl", first + "secret\n", "line 2: the row is not valid JSON"),
        arguments("a.jsonl", first + "\"secret\"\n", "line 2: the row is not a JSON object"),
        arguments("a.jsonl", "{\"id\":1,\"x\":NaN}", "line 1: the row holds NaN"),
        arguments(
            "a.jsonl",
            "{\"id\":1,\"x\":{\"secret\":1,\"secret\":2}}",
            "line 1: an object has the same key twice"),
        arguments("a.jsonl", "{\"id\":1,\"ID\":2}", "line 1: the field 'id' appears twice"),
        arguments("a.jsonl", first + "{\"key\":\"secret\"}", "line 2: the row has no field 'id'"),
        arguments("a.jsonl", "{\"id\":null}", "line 1: the ID is empty"),
        arguments(
            "a.jsonl", "{\"id\":[\"secret\"]}", "line 1: the ID is neither text nor a number"),
        arguments("a.jsonl", "{\"id\":\"\\ud800\"}", "line 1: the ID is not valid Unicode"));
  }

  @ParameterizedTest
  @MethodSource("brokenFiles")
  void namesTheCauseAndTheLineButNoContent(String name, String text, String cause)
      throws IOException {
    assertRefused(write(name, text), cause);
  }

  @Test
  void namesTheLineOfABadByteFarIntoTheFile() throws IOException {
    String text = "id\n" + "abcdefghi\n".repeat(50_000) + "sécret\nlast\n";
    assertRefused(
        Files.writeString(home.resolve("a.csv"), text, ISO_8859_1),
        "line 50002: the text is not valid UTF-8");
  }

  @Test
  void readsUpToTheLimitsAndRefusesPastThem() throws IOException {
    String fits = "x".repeat(Rows.MAX_ROW_CHARS - 100);
    String more = "x".repeat(100);
    assertThat(read(write("a.csv", "id,a\n1," + fits + "\n2," + fits))).hasSize(2);
    assertThat(read(write("a.jsonl", ("{\"id\":1,\"a\":\"" + fits + "\"}\n").repeat(2))))
        .hasSize(2);
    assertThat(read(write("a.jsonl", nested(Rows.MAX_DEPTH - 1)))).hasSize(1);

    String tooLong = ": the row is longer than";
    assertRefused(write("a.csv", "id,a,b\n1," + fits + "," + more), "line 2" + tooLong);
    assertRefused(write("a.csv", "id,a\n1,\"" + fits + fits), "line 2" + tooLong);
    assertRefused(write("a.jsonl", "{\"id\":\"" + fits + fits), "line 1" + tooLong);
    assertRefused(
        write("a.jsonl", "{\"id\":1,\"a\":[\"" + fits + "\",\"" + more + "\"]}"),
        "line 1" + tooLong);
    assertRefused(write("a.jsonl", nested(Rows.MAX_DEPTH)), "line 1: the row is nested more than");
    assertRefused(
        write("a.csv", "id\n1" + ",".repeat(Rows.MAX_FIELDS)), "line 2: the row has more than");
    String keys =
        IntStream.range(0, Rows.MAX_FIELDS)
            .mapToObj(i -> ",\"k" + i + "\":0")
            .collect(Collectors.joining());
    assertRefused(write("a.jsonl", "{\"id\":1" + keys + "}"), "line 1: the row has more than");
  }

  @Test
  void refusesWhatIsNoFile() {
    assertRefused(home.resolve("missing.csv"), "cannot be read: it does not exist");
    assertRefused(home, "cannot be read");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  @Timeout(20)
  void readsAPipe() throws Exception {
    Path pipe = home.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    FutureTask<Path> writer = new FutureTask<>(() -> Files.writeString(pipe, CLEAN));
    new Thread(writer).start();

    assertThat(pairs(pipe)).isEqualTo(EXPECTED);
    writer.get();
  }

  @Test
  void anyQuotedValueComesBackUnchanged() throws IOException {
    Random random = new Random(7);
    List<String> pieces = List.of(",", ";", "\t", "\"", "\n", "\r", " ", "id", "é", "🗑");
    for (String separator : List.of(",", ";", "\t")) {
      StringBuilder csv = new StringBuilder("id" + separator + "text\r\n");
      List<String> expected = new ArrayList<>();
      for (int i = 0; i < 20_000; i++) {
        String value =
            random
                .ints(random.nextInt(12), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
        csv.append(i + separator + "\"" + value.replace("\"", "\"\"") + "\"\r\n");
        expected.add(i + "=" + value);
      }
      assertThat(pairs(write("a.csv", csv.toString()))).isEqualTo(expected);
    }
  }

  private static String nested(int arrays) {
    return "{\"id\":1,\"a\":" + "[".repeat(arrays) + "]".repeat(arrays) + "}";
  }

  private static void assertRefused(Path file, String cause) {
    assertThatThrownBy(() -> pairs(file))
        .isInstanceOfSatisfying(
            Problem.class,
            problem -> {
              assertThat(problem.isBadInput()).isTrue();
              assertThat(problem.reason()).startsWith(file.toString()).contains(cause);
              assertThat(problem.reason() + problem.nextStep()).doesNotContain("secret");
            })
        .hasNoCause();
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(home.resolve(name), text);
  }

  private static List<String> pairs(Path file) {
    return read(file).stream().map(row -> row.id("id") + "=" + row.text("text")).toList();
  }

  private static List<Row> read(Path file) {
    List<Row> all = new ArrayList<>();
    try (Rows rows = Rows.open(file, "id")) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        all.add(row);
      }
    }
    return all;
  }
}
