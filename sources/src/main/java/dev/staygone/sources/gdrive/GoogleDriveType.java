package dev.staygone.sources.gdrive;

import dev.staygone.sources.drives.DriveSource;
import dev.staygone.sources.web.Api;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The {@code gdrive} source. */
public final class GoogleDriveType implements SourceType {
  @Override
  public String name() {
    return "gdrive";
  }

  @Override
  public Set<String> keys() {
    Set<String> keys = new HashSet<>(Api.KEYS);
    keys.addAll(List.of("key_file", "subject", "drives", "extensions", "base_url"));
    return keys;
  }

  /** IDs are never reused, and lost access cannot be told from deletion. */
  @Override
  public boolean trustsRecreation() {
    return true;
  }

  @Override
  public boolean reconcilesOnEverySync() {
    return false;
  }

  /** A grant can run out, or cease to be findable, and leave the list of grantees as it was. */
  @Override
  public boolean probesInRotation(Settings settings) {
    return true;
  }

  @Override
  public Source open(Settings settings, ConnectorContext context) {
    GoogleApi google = new GoogleApi(settings, context);
    GoogleScope scope = new GoogleScope(settings, google);
    GoogleListing listing = new GoogleListing(google, scope);
    GooglePermissions permissions = new GooglePermissions(google, context.clock());
    return new DriveSource(
        new DriveSource.Service(
            google.api(),
            listing,
            new GoogleChangeLogs(google, scope, listing),
            new GoogleFetch(google, scope, permissions),
            new DriveCheckup(listing, permissions),
            () -> {}),
        // A file has one ID, whoever reads it and in whichever drive it is.
        new Source.Identity(google.base().canonical()),
        context.clock());
  }
}
