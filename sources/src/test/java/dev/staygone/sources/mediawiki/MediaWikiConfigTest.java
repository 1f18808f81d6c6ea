package dev.staygone.sources.mediawiki;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.fixtures.NumberedFixture;
import dev.staygone.spi.Problem;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MediaWikiConfigTest {
  @Test
  void wrongSettingIsNamed() {
    assertRefused("api_url", "https://bot:secret@wiki.example.com/w/api.php", "api_url");
    assertRefused("namespaces", List.of("Help"), "namespaces");
    assertRefused("namespaces", List.of(), "namespaces");
    assertRefused("namespaces", -1, "namespaces");
    assertRefused("username", "Account@staygone", "password");
    assertRefused("password", "secret", "username");
    assertRefused("user_agent", "two\nlines", "user_agent");
  }

  private static void assertRefused(String key, Object value, String named) {
    Map<String, Object> settings =
        new HashMap<>(Map.of("type", "mediawiki", "api_url", "https://wiki.example.com/w/api.php"));
    settings.put(key, value);

    assertThatThrownBy(() -> NumberedFixture.open(settings, Clock.systemUTC()))
        .isInstanceOfSatisfying(Problem.class, it -> assertThat(it.isBadInput()).isTrue())
        .hasMessageContaining("'sources.wiki." + named + "'")
        .hasMessageNotContaining("secret");
  }
}
