package dev.staygone.sources.postgres;

import dev.staygone.kit.PostgresUrl;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.util.Set;

/** Reads the settings of a {@code postgres} source. */
public final class PostgresType implements SourceType {
  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public Set<String> keys() {
    return Set.of(
        "url", "table", "id", "text", "title", "readers", "gone_when", "slot", "publication");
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
    return new PostgresSource(
        new SourceDatabase(url(settings)),
        ColumnMapping.of(settings),
        ReplicationNames.of(settings),
        context.dataDir());
  }

  private static PostgresUrl url(Settings settings) {
    String url = settings.required("url", "postgresql://user:password@host:5432/database");
    try {
      return PostgresUrl.parse(url);
    } catch (Problem malformed) {
      throw Problem.badInput(
          "The config key '" + settings.key() + ".url' is wrong. " + malformed.reason(),
          malformed.nextStep());
    }
  }
}
