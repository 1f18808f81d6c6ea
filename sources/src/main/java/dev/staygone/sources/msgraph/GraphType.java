package dev.staygone.sources.msgraph;

import dev.staygone.sources.drives.DriveSource;
import dev.staygone.sources.web.Api;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The {@code msgraph} source. */
public final class GraphType implements SourceType {
  @Override
  public String name() {
    return "msgraph";
  }

  @Override
  public Set<String> keys() {
    Set<String> keys = new HashSet<>(Api.KEYS);
    keys.addAll(
        List.of(
            "tenant",
            "client_id",
            "client_secret",
            "drives",
            "sites",
            "onedrives",
            "directory",
            "extensions",
            "sharing_changes",
            "base_url",
            "login_url"));
    return keys;
  }

  /** IDs are never reused, so one that returns was restored. */
  @Override
  public boolean trustsRecreation() {
    return true;
  }

  @Override
  public boolean reconcilesOnEverySync() {
    return false;
  }

  /** A file's eTag does not move with what it inherits. */
  @Override
  public boolean probesInRotation(Settings settings) {
    return true;
  }

  @Override
  public Source open(Settings settings, ConnectorContext context) {
    GraphApi graph = new GraphApi(settings, context);
    GraphScope scope = new GraphScope(settings, graph);
    boolean sharingChanges = settings.flag("sharing_changes").orElse(false);
    DeltaPage delta = new DeltaPage(graph, sharingChanges);
    GraphPermissions permissions = new GraphPermissions(graph, context.clock());
    return new DriveSource(
        new DriveSource.Service(
            graph.api(),
            new GraphListing(scope, delta),
            new DeltaLogs(graph, delta, sharingChanges),
            new GraphFetch(graph, scope, permissions),
            new GraphCheckup(graph, scope, permissions, sharingChanges),
            graph::close),
        // What it covers is only a filter, since an ID names its drive.
        new Source.Identity(graph.base().canonical() + " " + graph.tenant()),
        context.clock());
  }
}
