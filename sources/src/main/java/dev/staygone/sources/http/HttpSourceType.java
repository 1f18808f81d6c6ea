package dev.staygone.sources.http;

import dev.staygone.sources.web.Api;
import dev.staygone.sources.web.Fetcher;
import dev.staygone.sources.web.Wording;
import dev.staygone.spi.Host;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.util.Random;
import java.util.Set;

/** The {@code http} source. */
public final class HttpSourceType implements SourceType {
  private static final Wording WORDING =
      new Wording("base_url", "the url", "the credentials under 'headers'");

  /** The keys of {@code fetch} whose values a service may change with no new version. */
  private static final Set<String> COVERABLE = Set.of("readers", "gone_when");

  @Override
  public String name() {
    return "http";
  }

  @Override
  public Set<String> keys() {
    return Set.of(
        "base_url",
        "headers",
        "rate_limit",
        "concurrency",
        "timeout",
        "retry",
        "list",
        "changes",
        "feed",
        "trash",
        "fetch",
        "ordered_versions",
        "version_covers");
  }

  @Override
  public boolean trustsRecreation() {
    return false;
  }

  @Override
  public boolean reconcilesOnEverySync() {
    return false;
  }

  @Override
  public boolean probesInRotation(Settings settings) {
    Set<String> covered = versionCovers(settings);
    Settings fetch = settings.sectionOrEmpty("fetch");
    boolean listsVersions = settings.sectionOrEmpty("list").has("version");
    if (!listsVersions && !settings.has("changes") && !settings.has("feed")) {
      // Every pass fetches every record as it is.
      return false;
    }
    return COVERABLE.stream()
        .anyMatch(key -> fetch.has(key) && !(listsVersions && covered.contains(key)));
  }

  @Override
  public boolean rotatesAsPrecaution() {
    return true;
  }

  private static Set<String> versionCovers(Settings settings) {
    Set<String> covered = Set.copyOf(settings.texts("version_covers"));
    if (!COVERABLE.containsAll(covered)) {
      throw settings.wrong(
          "version_covers",
          "may list only readers and gone_when",
          "Write it as in version_covers: [readers, gone_when]");
    }

    return covered;
  }

  @Override
  public Source open(Settings settings, Host host) {
    versionCovers(settings);
    Origin origin = Origin.of(settings);
    Api api = new Api(settings, host, origin.base(), () -> WORDING);
    Settings fetch =
        settings
            .section("fetch")
            .orElseThrow(() -> settings.missing("fetch", "{url: \"/pages/{id}\", text: /body}"));
    Settings list =
        settings
            .section("list")
            .orElseThrow(
                () ->
                    settings.missing("list", "{url: /pages, items: /items, id: /id, next: /next}"));
    Probe probe = new Probe(fetch, origin, api);
    return new HttpSource(
        new IdList(list, settings.sectionOrEmpty("reconcile"), origin, api, probe.goneWhen()),
        new Fetcher(api, new Random()),
        probe,
        settings
            .section("changes")
            .map(changes -> new Changes(changes, origin, api, probe.goneWhen(), host.clock())),
        new HttpSource.Signals(
            settings.section("feed").map(feed -> new Events(feed, origin, api, host.clock())),
            settings.section("trash").map(trash -> new TrashList(trash, origin, api))),
        settings.flag("ordered_versions").orElse(true));
  }
}
