package dev.staygone.sources.mediawiki;

import dev.staygone.sources.web.Api;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The {@code mediawiki} source. */
public final class MediaWikiType implements SourceType {
  @Override
  public String name() {
    return "mediawiki";
  }

  @Override
  public Set<String> keys() {
    Set<String> keys = new HashSet<>(Api.KEYS);
    keys.addAll(
        List.of(
            "api_url",
            "username",
            "password",
            "namespaces",
            "readers",
            "permissions",
            "max_lag",
            "user_agent"));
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
  public Source open(Settings settings, ConnectorContext context) {
    return new MediaWikiSource(new ActionApi(settings, context), MediaWikiScope.of(settings));
  }
}
