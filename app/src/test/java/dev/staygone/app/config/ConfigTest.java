package dev.staygone.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.staygone.app.Home;
import dev.staygone.registry.SourceConfig;
import dev.staygone.spi.Problem;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
  private static final String SOURCES = "sources: {c: {type: push}}\n";

  @RegisterExtension final Home home = new Home();

  private Config read(String yaml) {
    return Config.read(home.write("conf/staygone.yaml", yaml), home.environment, home.clock);
  }

  private String refusal(String yaml) {
    Problem problem = catchThrowableOfType(Problem.class, () -> read(yaml));
    assertThat(problem.isBadInput()).isTrue();
    return problem.reason() + " " + problem.nextStep();
  }

  @Test
  void defaultsAreALuceneIndexAndHalfOfADay() {
    Config config = read("sources: {docs: {type: folder, path: docs}}");

    assertThat(config.dataDir()).isEqualTo(home.folder.resolve("conf/.staygone")).doesNotExist();
    assertThat(config.sinks()).containsOnlyKeys("index");
    assertThat(((SourceConfig.Pulled) config.sources().get("docs")).pull().cadence())
        .isEqualTo(Duration.ofHours(12));
    assertThat(read(SOURCES + "sinks: {}").sinks()).isEmpty();
  }

  @Test
  void valuesStayAsTypedThroughABomAndWindowsLineEnds() {
    Config config =
        read(
            "\uFEFFsources:\r\n  no:\r\n    type: PUSH\r\n    recreate_writers: [007, no, 1.10]\r\n");

    assertThat(((SourceConfig.Pushed) config.sources().get("no")).recreateWriters())
        .containsOnly("007", "no", "1.10");
  }

  @Test
  void aVariableIsOneValueWhateverItHolds() {
    home.environment.put("WHO", "a, b: $1 ${WHO}");

    Config config = read("sources: {c: {type: push, recreate_writers: [\"${WHO}\", \"$${WHO}\"]}}");

    assertThat(((SourceConfig.Pushed) config.sources().get("c")).recreateWriters())
        .containsOnly("a, b: $1 ${WHO}", "${WHO}");
  }

  @Test
  void aFileIsReadBesideTheConfigWithoutItsLineEnd() {
    home.write("conf/secrets/who", "\uFEFFann ${WHO}\r\n");
    Path absolute = home.write("other", " bo\n");

    Config config =
        read(
            "sources: {c: {type: push, recreate_writers: [\"${file:secrets/who}\", \"x${file:"
                + absolute
                + "}\", \"$${file:y}\"]}}");

    assertThat(((SourceConfig.Pushed) config.sources().get("c")).recreateWriters())
        .containsOnly("ann ${WHO}", "x bo", "${file:y}");
  }

  @Test
  void anEmptyFileIsNoValue() {
    home.write("conf/empty", "\n");

    assertThatThrownBy(() -> read("data_dir: \"${file:empty}\""))
        .hasMessageContaining("which is empty");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      deletion_windw: 1h                                  | Did you mean 'deletion_window'?
      deletion_window: 24                                 | 'deletion_window' must be a duration with a unit
      deletion_window: 0s                                 | longer than zero
      response_time: 2d                                   | leaves nothing
      data_dir: "${NOWHERE}"                              | NOWHERE, which is not set
      data_dir: "${file:nowhere}"                         | nowhere, which does not exist
      data_dir: "${file:.}"                               | which cannot be read
      data_dir: "${file:}"                                | form that is not known
      data_dir: "${file:${HOME}/a}"                       | form that is not known
      data_dir: "${vault:kv/staygone}"                    | form that is not known
      data_dir: "${PLACE:-hunter2}"                       | form that is not known
      data_dir: "${PLACE"                                 | form that is not known
      data_dir: !env PLACE                                | tag that is not known
      tokens: {a: {secret: $STAYGONE_ADMIN_TOKEN, role: reader}} | was not filled in
      tokens: {a: {secret: "{{vault_admin_token}}", role: reader}} | was not filled in
      sources: {}                                         | repeats the key 'sources' at line 2
      sinks: {a: {type: lucine}}                          | Did you mean 'lucene'?
      sinks: {"a/b": {type: lucene}}                      | not a usable name
      sinks: [a]                                          | must be a section
      ledger: mysql://me:hunter2@db                       | 'ledger' must be a PostgreSQL or SQLite URL
      tokens: {a: {secret: hunter2, role: reader}}        | 'tokens.a.secret' must be at least 16
      tokens: {a: {secret: hunter2hunter2hunter2}}        | 'tokens.a.role' is missing
      tokens: {a: {secret: hunter2hunter2hunter2, role: writer, sources: []}}  | at least one source
      tokens: {a: &t {secret: hunter2hunter2hunter2, role: reader}, b: *t}     | same secret
      tokens: {a: {secret: "hunter2                       | not valid YAML at line 2
      tokens: &loop {a: *loop}                            | nests more than
      """)
  void aMistakeIsNamedAndNoSecretQuoted(String line, String complaint) {
    assertThat(refusal(SOURCES + line)).contains(complaint).doesNotContain("hunter2");
  }

  @Test
  void aCadenceThatCannotFitIsRefusedWithTheArithmetic() {
    String source =
        "sources: {d: {type: folder, path: d, reconcile: {every: %s, run_duration: 1h}}}";

    assertThat(refusal(source.formatted("21h")))
        .contains(
            "sources.d.reconcile.every",
            "deletion_window 24h - run duration 1h - response_time 2h 24m = 20h 36m");
    assertThat(read(source.formatted("20h 36m")).sources()).containsKey("d");
  }

  @Test
  void aHugeOrDeepFileIsRefused() {
    assertThat(refusal("#".repeat(2 << 20))).contains("larger than 1 MiB");
    assertThat(refusal("a: " + "[".repeat(100) + "]".repeat(100))).contains("nests more than");
  }
}
