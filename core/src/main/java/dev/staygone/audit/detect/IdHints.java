package dev.staygone.audit.detect;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the user's command line says about the prefix of the stored IDs.
 *
 * @param folder the source's folder, if it is one
 * @param workingFolder where a relative path in the store may have started
 * @param prefixes those that the user named, or empty to detect them
 */
public record IdHints(@Nullable Path folder, Path workingFolder, List<String> prefixes) {
  /** Whether a prefix is a path on this machine that leads to the source's folder. */
  boolean leadsToSource(String prefix) {
    return folder != null && localFolder(prefix).equals(localFolder(folder + "/"));
  }

  /** Whether it is an absolute path on this machine that leads somewhere else. */
  boolean leadsElsewhere(String prefix) {
    return SourceIds.rootOf(prefix).isPresent()
        && localFolder(prefix).isPresent()
        && !leadsToSource(prefix);
  }

  /** Whether it ends in the name of the source's folder, as it would on another machine. */
  boolean namesSource(String prefix) {
    return folder != null
        && ("/" + prefix)
            .toLowerCase(Locale.ROOT)
            .endsWith(("/" + folder.getFileName() + "/").toLowerCase(Locale.ROOT));
  }

  private Optional<Path> localFolder(String prefix) {
    // An empty prefix would lead to any folder in which the command is run.
    if (!prefix.endsWith("/") || prefix.equals("./")) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          workingFolder.resolve(prefix.replaceFirst("^file:(//)?(?=/)", "")).toRealPath());
    } catch (IOException | InvalidPathException notHere) {
      return Optional.empty();
    }
  }
}
