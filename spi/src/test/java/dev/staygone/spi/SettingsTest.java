package dev.staygone.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
  private static final Option<Duration> TIMEOUT = Option.duration("timeout", "").orElse("30s");
  private static final Option<String> TOKEN = Option.text("token", "").required("abc").secret();
  private static final Option<List<String>> TAGS = Option.texts("tags", "");
  private static final Option<List<String>> KINDS = Option.texts("kinds", "").orElse("a", "b");
  private static final Option<Integer> ATTEMPTS = Option.integer("attempts", 1, 9, "").orElse("5");
  private static final Option<Settings> RETRY = Option.section("retry", List.of(ATTEMPTS), "");
  private static final Option<Settings> HEADERS = Option.map("headers", "");
  private static final Option<Path> FILE = Option.path("file", "");

  private static Settings checked(Map<String, ?> values) {
    return Settings.of("sources.s", values, Path.of("/conf"))
        .checked(List.of(TIMEOUT, TOKEN, TAGS, KINDS, RETRY, HEADERS, FILE));
  }

  @Test
  void anAbsentKeyHasItsDeclaredDefault() {
    Settings settings = checked(Map.of());

    assertThat(settings.get(TIMEOUT)).hasSeconds(30);
    assertThat(settings.get(TAGS)).isEmpty();
    assertThat(settings.get(KINDS)).containsExactly("a", "b");
    assertThat(settings.get(RETRY).get(ATTEMPTS)).isEqualTo(5);
    assertThat(settings.get(HEADERS).keys()).isEmpty();
    assertThat(settings.find(FILE)).isEmpty();
    assertThat(settings.has("timeout")).isFalse();
  }

  @Test
  void aWrittenValueOutranksTheDefault() {
    Settings settings =
        checked(
            Map.of(
                "kinds",
                List.of(),
                "retry",
                Map.of("attempts", "2"),
                "file",
                "a",
                "headers",
                Map.of("X", "y")));

    assertThat(settings.get(KINDS)).isEmpty();
    assertThat(settings.get(RETRY).get(ATTEMPTS)).isEqualTo(2);
    assertThat(settings.get(FILE)).isEqualTo(Path.of("/conf/a"));
    assertThat(settings.get(HEADERS).text("X")).contains("y");
  }

  @Test
  void unknownKeysAndWrongTypesAreRefusedAtAnyDepthBeforeAnythingIsRead() {
    assertThatThrownBy(() -> checked(Map.of("retry", Map.of("atempts", "1"))))
        .hasMessage("The config has an unknown key 'sources.s.retry.atempts'.");
    assertThatThrownBy(() -> checked(Map.of("retry", Map.of("attempts", "hush"))))
        .hasMessage(
            "The config key 'sources.s.retry.attempts' must be a whole number from 1 to 9.");
    assertThatThrownBy(() -> checked(Map.of("headers", "hush")))
        .hasMessageContaining("must be a section");
  }

  @Test
  void aRequiredKeyMayNotBeEmpty() {
    assertThatThrownBy(() -> checked(Map.of("token", "")).get(TOKEN))
        .hasMessage("The config key 'sources.s.token' is missing.");
  }

  @Test
  void readingWhatWasNotDeclaredIsAProgrammingError() {
    Settings settings = checked(Map.of());

    assertThatThrownBy(() -> settings.text("other")).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> settings.get(RETRY).has("other"))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> settings.get(TIMEOUT.orElse("1s")))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> settings.get(FILE)).isInstanceOf(IllegalStateException.class);
  }
}
