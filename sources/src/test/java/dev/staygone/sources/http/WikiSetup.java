package dev.staygone.sources.http;

import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceReader;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A fake wiki, and the sources that one test opens on it. */
final class WikiSetup implements AfterEachCallback {
  final FakeWiki wiki = FakeWiki.start();
  private final Map<String, Object> config = wiki.source();
  private final List<Source> opened = new ArrayList<>();
  private Clock clock = Clock.systemUTC();

  WikiSetup() {
    config.remove("type");
    set("retry.attempts", 1);
  }

  /** Sets a key such as {@code list.next}, or removes it for null. */
  WikiSetup set(String path, Object value) {
    String[] keys = path.split("\\.", 2);
    if (keys.length == 1) {
      config.compute(path, (key, old) -> value);
    } else {
      Map<Object, Object> section =
          new LinkedHashMap<>((Map<?, ?>) config.getOrDefault(keys[0], Map.of()));
      section.compute(keys[1], (key, old) -> value);
      config.put(keys[0], section);
    }
    return this;
  }

  /** Makes the listing and the changes page in one style. */
  WikiSetup paging(String style) {
    for (String section : List.of("list.", "changes.")) {
      set(section + "next", null);
      switch (style) {
        case "next" -> set(section + "next", "/next");
        case "cursor" -> set(section + "cursor", Map.of("param", "token", "next", "/next_token"));
        case "offset" -> set(section + "offset", Map.of("param", "offset"));
        case "total" -> set(section + "offset", Map.of("param", "offset", "total", "/total"));
        case "more" ->
            set(section + "offset", Map.of("param", "offset")).set(section + "more", "/more");
        case "link" -> {}
        default -> throw new IllegalArgumentException(style);
      }
    }
    return this;
  }

  boolean has(String key) {
    return config.containsKey(key);
  }

  WikiSetup at(Instant now) {
    clock = Clock.fixed(now, ZoneOffset.UTC);
    return this;
  }

  List<String> fill(int count) {
    List<String> ids = IntStream.range(0, count).mapToObj(FakeWiki::id).toList();
    ids.forEach(id -> wiki.put(id, "about " + id));
    return ids;
  }

  Source open() {
    Path here = Path.of(".");
    List<Option<?>> options = new ArrayList<>(HttpOptions.all());
    options.add(
        Option.section("reconcile", List.of(Option.duration("every", "")), "The engine's."));
    Source source =
        new HttpSourceType()
            .open(
                Settings.of("sources.wiki", config, here).checked(options),
                new ConnectorContext(here, clock));
    opened.add(source);
    return source;
  }

  SourceReader reader() {
    return new SourceReader(open());
  }

  /** Answers every request with this JSON, in which ' stands for a double quote. */
  WikiSetup always(String json) {
    wiki.fault(call -> json(json));
    return this;
  }

  static Reply json(String json) {
    return Reply.of(200, json.replace('\'', '"'));
  }

  void close() {
    opened.forEach(Source::close);
    wiki.close();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    close();
  }
}
