package dev.staygone.sources.folder;

import dev.staygone.spi.Content;
import dev.staygone.spi.Host;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import dev.staygone.spi.SourceType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the settings of a {@code folder} source. */
public final class FolderType implements SourceType {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,12}(?:\\.\\d+)?) *(?:([kmg])(i?))?b?");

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
  public Source open(Settings settings, Host host) {
    Path folder = settings.path("path").orElseThrow(() -> settings.missing("path", "./docs"));
    if (folder.toAbsolutePath().startsWith(host.dataDir().toAbsolutePath())) {
      throw insideDataDir(folder);
    }
    return new FolderSource(
        folder,
        host.dataDir(),
        new Scope(globs(settings, "include"), globs(settings, "exclude")),
        new Documents(maxFileSize(settings), host.clock()));
  }

  static Problem insideDataDir(Path folder) {
    return Problem.badInput(
        "The folder " + folder + " is within data_dir, which is never mirrored.",
        "Give the source another path, or give data_dir a folder of its own.");
  }

  private static List<Glob> globs(Settings settings, String key) {
    List<Glob> globs = new ArrayList<>();
    for (String pattern : settings.texts(key)) {
      try {
        globs.add(new Glob(pattern));
      } catch (IllegalArgumentException e) {
        throw settings.wrong(
            key,
            "has a pattern (number " + (globs.size() + 1) + ") that " + e.getMessage(),
            "Write paths from the source's folder, as in "
                + key
                + ": [drafts, \"guides/**/*.md\"]");
      }
    }
    return List.copyOf(globs);
  }

  private static int maxFileSize(Settings settings) {
    Optional<String> text = settings.text("max_file_size");
    if (text.isEmpty()) {
      return Content.MAX_BYTES;
    }
    Matcher size = SIZE.matcher(text.get().strip().replace("_", "").toLowerCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "kmg".indexOf(size.group(2)) + 1;
      double bytes =
          Double.parseDouble(size.group(1))
              * Math.pow("i".equals(size.group(3)) ? 1024 : 1000, power);
      if (bytes >= 1 && bytes <= Content.MAX_BYTES) {
        return (int) Math.round(bytes);
      }
    }
    throw settings.wrong(
        "max_file_size",
        "must be a size from 1 byte to " + (Content.MAX_BYTES >> 20) + " MiB",
        "Write it as in max_file_size: 10MB");
  }
}
