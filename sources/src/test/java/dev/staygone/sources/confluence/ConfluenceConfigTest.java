package dev.staygone.sources.confluence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.fixtures.NumberedFixture;
import dev.staygone.spi.Problem;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfluenceConfigTest {
  @Test
  void wrongSettingIsNamed() {
    assertRefused("base_url", "https://example.atlassian.net", "base_url");
    assertRefused("base_url", "https://confluence.example.com", "edition");
    assertRefused("edition", "server", "edition");
    assertRefused("token", "", "token");
    assertRefused("spaces", List.of(), "spaces");
    assertRefused("spaces", "ENG,HR", "spaces");
  }

  private static void assertRefused(String key, Object value, String named) {
    Map<String, Object> settings =
        new HashMap<>(
            Map.of(
                "type",
                "confluence",
                "base_url",
                "https://example.atlassian.net/wiki",
                "token",
                "secret"));
    settings.put(key, value);

    assertThatThrownBy(() -> NumberedFixture.open(settings, Clock.systemUTC()))
        .isInstanceOfSatisfying(Problem.class, it -> assertThat(it.isBadInput()).isTrue())
        .hasMessageContaining("'sources.wiki." + named + "'")
        .hasMessageNotContaining("secret");
  }
}
