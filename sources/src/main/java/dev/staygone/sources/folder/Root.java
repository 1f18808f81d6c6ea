package dev.staygone.sources.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;

/**
 * The mirrored folder as it is now, and the IDs of the paths under it.
 *
 * <p>Names pass through URIs, which carry their bytes, so that an ID does not depend on the locale.
 * A path that is not UTF-8 keeps its percent signs behind {@code ./}, which no other ID begins
 * with.
 */
final class Root {
  private static final String ESCAPED = "./";

  private final Path path;
  private final String uri;
  private final Path dataDir;

  /** Throws unless the folder can be listed. */
  Root(Path folder, Path dataDir) throws IOException {
    this.path = folder.toRealPath();
    checkReadable(path);
    this.uri = path.toUri().toString().replaceFirst("/?$", "/");
    this.dataDir = Files.exists(dataDir) ? dataDir.toRealPath() : dataDir.toAbsolutePath();
  }

  @SuppressWarnings("StreamResourceLeak") // It is closed as soon as it opens.
  static void checkReadable(Path folder) throws IOException {
    // Opening a named pipe would wait for a writer.
    if (!Files.readAttributes(folder, BasicFileAttributes.class).isDirectory()) {
      throw new NotDirectoryException(folder.toString());
    }
    Files.newDirectoryStream(folder).close();
  }

  Path path() {
    return path;
  }

  boolean isOwnData(Path file) {
    return file.startsWith(dataDir);
  }

  /** The path from the root as a person would read it, with {@code /} between names. */
  String relative(Path file) {
    return URI.create("/" + escaped(file)).getPath().substring(1);
  }

  String id(Path file) {
    String relative = relative(file);
    return relative.indexOf('\uFFFD') < 0 ? relative : ESCAPED + escaped(file);
  }

  /**
   * Returns the path that has this ID. It is empty for one that no listing gives, as {@code ../x}.
   */
  Optional<Path> resolve(String id) {
    String escaped =
        id.startsWith(ESCAPED)
            ? id.substring(ESCAPED.length())
            : URLEncoder.encode(id, UTF_8).replace("+", "%20").replace("%2F", "/");
    try {
      return Optional.of(Path.of(URI.create(uri + escaped)).normalize())
          .filter(file -> file.startsWith(path) && !file.equals(path) && id(file).equals(id));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private String escaped(Path file) {
    String whole = file.toUri().toString();
    return whole.substring(uri.length(), whole.length() - (whole.endsWith("/") ? 1 : 0));
  }
}
