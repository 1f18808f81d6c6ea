package dev.staygone.sources.folder;

import dev.staygone.sources.paths.MaxFileSize;
import dev.staygone.sources.paths.PathScope;
import dev.staygone.sources.paths.PathSetting;
import dev.staygone.sources.paths.SecretRule;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Option;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.nio.file.Path;
import java.util.List;

/** Reads the settings of a {@code folder} source. */
public final class FolderType implements SourceType {
  private static final Option<Path> PATH = Option.path("path", "The folder.").required("./docs");

  @Override
  public String name() {
    return "folder";
  }

  @Override
  public List<Option<?>> options() {
    return List.of(
        PATH, PathScope.INCLUDE, PathScope.EXCLUDE, SecretRule.OPTION, MaxFileSize.OPTION);
  }

  @Override
  public boolean trustsRecreation() {
    return true;
  }

  @Override
  public boolean reconcilesOnEverySync() {
    return true;
  }

  @Override
  public Source open(Settings settings, ConnectorContext context) {
    PathSetting place = PathSetting.read(settings, PATH);
    Path folder = place.path();
    if (folder.toAbsolutePath().startsWith(context.dataDir().toAbsolutePath())) {
      throw insideDataDir(folder);
    }
    return new FolderSource(
        folder,
        SecretRule.addTo(new Source.Identity(place.location()), settings),
        context,
        new PathScope(settings),
        new FileReads(settings.get(MaxFileSize.OPTION), context.clock()));
  }

  static Problem insideDataDir(Path folder) {
    return Problem.badInput(
        "The folder " + folder + " is within data_dir, which is never mirrored.",
        "Give the source another path, or give data_dir a folder of its own.");
  }
}
