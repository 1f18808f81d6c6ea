package dev.staygone.sources.http;

import dev.staygone.spi.Host;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.util.Random;
import java.util.Set;

/** The {@code http} source. */
public final class HttpSourceType implements SourceType {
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
        "fetch",
        "ordered_versions");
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
  public Source open(Settings settings, Host host) {
    Origin origin = Origin.of(settings);
    Api api = new Api(settings, host.clock());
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
    Probe probe = new Probe(fetch, origin);
    return new HttpSource(
        new IdList(list, settings.sectionOrEmpty("reconcile"), origin, api, probe.goneWhen()),
        new Fetcher(api, probe, new Random()),
        settings
            .section("changes")
            .map(changes -> new Changes(changes, origin, api, probe.goneWhen(), host.clock())),
        settings.flag("ordered_versions").orElse(true));
  }
}
