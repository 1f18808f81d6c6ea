package dev.staygone.sources.s3;

import dev.staygone.sources.paths.MaxFileSize;
import dev.staygone.sources.paths.PathScope;
import dev.staygone.sources.paths.SecretRule;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** Reads the settings of an {@code s3} source. */
public final class S3Type implements SourceType {
  static final Option<String> BUCKET =
      Option.text("bucket", "The bucket's name.").required("handbook");
  static final Option<String> REGION =
      Option.text("region", "Most servers other than Amazon's accept `us-east-1`.")
          .required("us-east-1");
  static final Option<String> ACCESS_KEY_ID =
      Option.text("access_key_id", "The key's ID.").required("\"${AWS_ACCESS_KEY_ID}\"");
  static final Option<String> SECRET_ACCESS_KEY =
      Option.text("secret_access_key", "The key's secret.")
          .required("\"${AWS_SECRET_ACCESS_KEY}\"")
          .secret();
  static final Option<String> SESSION_TOKEN =
      Option.text("session_token", "For temporary keys, which are not renewed.").secret();
  static final Option<URI> ENDPOINT =
      Option.httpUrl("endpoint", "The address of another S3-compatible service.")
          .whenAbsent("Amazon's for the region");
  static final Option<Boolean> PATH_STYLE =
      Option.flag("path_style", "Whether the bucket goes in the path rather than the host name.")
          .whenAbsent("`true` with an `endpoint`");
  static final Option<String> PREFIX =
      Option.text("prefix", "A folder: `docs` means `docs/`. Patterns start below it.")
          .whenAbsent("the whole bucket");
  private static final Option<Integer> PAGE_SIZE =
      Option.integer(
              "page_size", 1, 1000, "Keys in one page of a listing. The default is also the most.")
          .orElse("1000");
  static final Option<Duration> TIMEOUT =
      Option.duration("timeout", "The longest wait for a connection, or for more of a reply.")
          .orElse("30s");

  @Override
  public String name() {
    return "s3";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(
        BUCKET,
        REGION,
        ACCESS_KEY_ID,
        SECRET_ACCESS_KEY,
        SESSION_TOKEN,
        ENDPOINT,
        PATH_STYLE,
        PREFIX,
        PathScope.INCLUDE,
        PathScope.EXCLUDE,
        SecretRule.OPTION,
        MaxFileSize.OPTION,
        PAGE_SIZE,
        TIMEOUT);
  }

  @Override
  public boolean trustsRecreation() {
    return true;
  }

  @Override
  public Source open(Settings settings, ConnectorContext context) {
    S3Access access = S3Access.of(settings);
    // The prefix is only a filter, since an ID is a whole key.
    Source.Identity identity = SecretRule.addTo(new Source.Identity(access.location()), settings);
    return new S3Source(access, identity, S3Scope.of(settings), settings.get(PAGE_SIZE));
  }
}
