package dev.staygone.app.console;

import dev.staygone.app.Home;
import dev.staygone.app.QuietLog;
import dev.staygone.app.api.ApiServer;
import dev.staygone.app.operations.Installation;
import dev.staygone.fixtures.wiki.FakeWiki;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A wiki of 60 pages in three spaces, a catalog and a folder, behind a running console. */
final class Site {
  static final String OPERATOR = "operator-0123456789";
  static final String READER = "reader-0123456789";
  static final String LIMITED = "limited-0123456789";

  final FakeWiki wiki;
  final String url;
  final QuietLog log = new QuietLog();

  Site(Home home, String... config) {
    wiki = home.own(FakeWiki.start(60));
    for (int n = 0; n < 60; n++) {
      wiki.move(FakeWiki.id(n), List.of("ENG", "OPS", "OLD").get(n / 20));
    }
    home.write("docs/broken.pdf", "%PDF-1.7 and no more");
    Map<String, ?> fetch =
        Map.of(
            "url",
            "/pages/{id}",
            "text",
            "/body",
            "title",
            "/title",
            "version",
            "/version",
            "readers",
            "/readers");
    home.configure(
        String.join("\n", config),
        "sources:",
        "  wiki: " + wiki.sourceYaml(Map.of("list", FakeWiki.listBySpace(), "fetch", fetch)),
        "  catalog: {type: push, subject_field: owner}",
        "  docs: {type: folder, path: docs}",
        "tokens:",
        "  oncall: {secret: " + OPERATOR + ", role: operator}",
        "  app: {secret: " + READER + ", role: reader}",
        "  job: {secret: " + LIMITED + ", role: writer, sources: [catalog]}");
    home.json(0, "sync");
    home.push(
        0,
        "job",
        "{'id':'garden','generation':1,'text':'Garden furniture','colour':'green'}",
        "{'id':'gifts','generation':1,'text':'Gifts'}");
    Installation installation = home.open();
    url =
        "http://127.0.0.1:"
            + home.own(new ApiServer(installation.inlineOperations(), log)).start("127.0.0.1", 0);
  }

  /** Removes a space's pages, from this one on. */
  void archive(Home home, int from) {
    wiki.remove(IntStream.range(from, 60).mapToObj(FakeWiki::id).toArray(String[]::new));
    home.json(3, "reconcile", "wiki");
  }
}
