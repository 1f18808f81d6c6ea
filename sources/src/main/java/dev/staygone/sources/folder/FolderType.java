package dev.staygone.sources.folder;

import dev.staygone.sources.paths.MaxFileSize;
import dev.staygone.sources.paths.PathScope;
import dev.staygone.sources.paths.PathSetting;
import dev.staygone.spi.ConnectorContext;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.nio.file.Path;
import java.util.Set;

/** Reads the settings of a {@code folder} source. */
public final class FolderType implements SourceType {

  @Override
  public String name() {
    return "folder";
  }

  @Override
  public Set<String> keys() {
    return Set.of("path", "include", "exclude", "max_file_size");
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
    PathSetting place = PathSetting.read(settings, "./docs");
    Path folder = place.path();
    if (folder.toAbsolutePath().startsWith(context.dataDir().toAbsolutePath())) {
      throw insideDataDir(folder);
    }
    return new FolderSource(
        place,
        context.dataDir(),
        new PathScope(settings),
        new FileReads(MaxFileSize.read(settings), context.clock()));
  }

  static Problem insideDataDir(Path folder) {
    return Problem.badInput(
        "The folder " + folder + " is within data_dir, which is never mirrored.",
        "Give the source another path, or give data_dir a folder of its own.");
  }
}
