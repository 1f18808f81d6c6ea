package dev.staygone.sources.s3;

import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.util.Set;

/** Reads the settings of an {@code s3} source. */
public final class S3Type implements SourceType {
  @Override
  public String name() {
    return "s3";
  }

  @Override
  public Set<String> keys() {
    return Set.of(
        "bucket",
        "prefix",
        "region",
        "endpoint",
        "path_style",
        "access_key_id",
        "secret_access_key",
        "session_token",
        "include",
        "exclude",
        "max_file_size",
        "page_size",
        "timeout");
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
    return new S3Source(
        S3Access.of(settings),
        S3Scope.of(settings),
        settings.integer("page_size", 1, 1000).orElse(1000));
  }
}
