package dev.staygone.sources.confluence;

import dev.staygone.sources.web.Api;
import dev.staygone.sources.web.BaseUrl;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The {@code confluence} source. */
public final class ConfluenceType implements SourceType {
  private enum Edition {
    CLOUD,
    DATA_CENTER
  }

  @Override
  public String name() {
    return "confluence";
  }

  @Override
  public Set<String> keys() {
    Set<String> keys = new HashSet<>(Api.KEYS);
    keys.addAll(
        List.of("base_url", "edition", "username", "token", "spaces", "permissions", "trash"));
    return keys;
  }

  @Override
  public boolean trustsRecreation() {
    return true;
  }

  @Override
  public boolean reconcilesOnEverySync() {
    return false;
  }

  @Override
  public boolean probesInRotation(Settings settings) {
    return ConfluenceScope.of(settings).permissions();
  }

  @Override
  public Source open(Settings settings, ConnectorContext context) {
    BaseUrl base = BaseUrl.required(settings, "base_url", "https://example.atlassian.net/wiki");
    boolean hosted = base.url().getHost().matches("(?i).+\\.atlassian\\.net|api\\.atlassian\\.com");
    Edition edition =
        settings
            .choice("edition", Edition.class)
            .or(() -> hosted ? Optional.of(Edition.CLOUD) : Optional.empty())
            .orElseThrow(() -> settings.missing("edition", "data_center"));
    if (edition == Edition.CLOUD && !base.url().getPath().matches(".*/wiki/?")) {
      throw settings.wrong(
          "base_url",
          "must end with /wiki on Cloud",
          "Write it as in base_url: https://example.atlassian.net/wiki");
    }
    ConfluenceApi api = new ConfluenceApi(settings, context, base);
    return new ConfluenceSource(
        api,
        edition == Edition.CLOUD ? new Cloud(api) : new DataCenter(api),
        ConfluenceScope.of(settings));
  }
}
