package dev.staygone.sources.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.spi.Problem;
import dev.staygone.spi.SourceType;
import java.util.Collections;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
  @RegisterExtension final WikiSetup setup = new WikiSetup();

  @Test
  void isFoundByNameAndOpensWithoutARequest() {
    assertThat(ServiceLoader.load(SourceType.class)).extracting(SourceType::name).contains("http");
    assertThat(setup.open().traits().orderedVersions()).isTrue();
    assertThat(setup.set("ordered_versions", false).open().traits().orderedVersions()).isFalse();
    assertThat(setup.set("changes", null).open().changeList()).isEmpty();
    assertThat(setup.wiki.calls()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "/api/v2, /all, /api/v2/all",
    "/api/v2/, all, /api/v2/all",
    "/api.php, ?list=all, /api.php?list=all",
    "/api, BASE/all, /all",
    "'', /all?q=a = \"é\" 5%&r=%20#1, /all?q=a%20=%20%22%C3%A9%22%205%25&r=%20%231"
  })
  void aUrlIsAddedToTheBase(String base, String url, String requested) {
    String wiki = setup.wiki.url();
    setup
        .always("{'items': []}")
        .set("base_url", wiki + base)
        .set("list.url", url.replace("BASE", wiki));

    setup.reader().list();

    assertThat(setup.wiki.calls().get(0).target()).hasToString(requested);
  }

  @ParameterizedTest
  @CsvSource({
    "base_url,",
    "base_url, hush",
    "base_url, http://me:hush@127.0.0.1/",
    "base_url, http://127.0.0.1/?key=hush",
    "base_url, http://127.0.0.1:99999/",
    "headers.Host, hush",
    "headers.X-Key, 'hush\nX-Other: 1'",
    "rate_limit, hush",
    "timeout, 0s",
    "concurrency, 0",
    "retry.atempts, 2",
    "list,",
    "list.items,",
    "list.id, hush",
    "list.url, https://127.0.0.1/hush",
    "list.url, /hush?page={page}",
    "list.updated, /hush",
    "list.offset, hush",
    "fetch.url, /hush",
    "fetch.text,",
    "fetch.gone_when, hush",
    "changes.url, /hush",
    "changes.time_zone, hush",
    "changes.time_format, YYYY-MM-DD",
    "changes.time_format, yyyy-mm-dd",
    "changes.time_format, yyyy-MM-dd hh:mm",
    "changes.time_format, hush{"
  })
  void aWrongSettingIsNamedAndNotQuoted(String key, String value) {
    assertRefused(setup.set(key, value), key);
  }

  @Test
  void aZonelessFormatNeedsAZone() {
    assertRefused(setup.set("changes.time_format", "yyyy-MM-dd HH:mm"), "changes.time_zone");
  }

  @Test
  void aMarkMustNameAFieldAndAValue() {
    assertRefused(setup.set("fetch.gone_when", Map.of("/", "*")), "fetch.gone_when./");
    assertRefused(setup.set("fetch.gone_when", Map.of("status", "hush")), "fetch.gone_when.status");
    assertRefused(
        setup.set("fetch.gone_when", Collections.singletonMap("/status", null)),
        "fetch.gone_when./status");
  }

  static void assertRefused(WikiSetup setup, String key) {
    assertThatThrownBy(setup::open)
        .isInstanceOfSatisfying(Problem.class, problem -> assertThat(problem.isBadInput()).isTrue())
        .hasMessageContaining("'sources.wiki." + key + "'")
        .hasMessageNotContaining("hush");
  }
}
