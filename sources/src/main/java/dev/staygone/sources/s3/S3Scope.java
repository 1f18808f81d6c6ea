package dev.staygone.sources.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.sources.paths.MaxFileSize;
import dev.staygone.sources.paths.PathScope;
import dev.staygone.spi.Settings;

/**
 * Which objects are synced. The listing and the probe both use it, so they agree.
 *
 * @param prefix empty, or ending in a slash
 */
record S3Scope(String prefix, PathScope scope, int maxBytes) {
  private static final int LONGEST_KEY_BYTES = 1024;

  static S3Scope of(Settings settings) {
    String prefix = settings.find(S3Type.PREFIX).orElse("");
    if (prefix.startsWith("/")) {
      throw settings.wrong(
          "prefix", "begins with a slash, as keys do not", "Write it as in prefix: docs/");
    }
    // Without the slash, "docs" would also match "docs-old".
    return new S3Scope(
        prefix.isEmpty() || prefix.endsWith("/") ? prefix : prefix + "/",
        new PathScope(settings),
        settings.get(MaxFileSize.OPTION));
  }

  /** A key that ends in a slash is the marker that a console makes for a folder. */
  boolean includes(String key) {
    return key.startsWith(prefix)
        && !key.endsWith("/")
        && key.getBytes(UTF_8).length <= LONGEST_KEY_BYTES
        && scope.includes(key.substring(prefix.length()));
  }

  /** Whether to list a prefix that is one level below the configured one. */
  boolean enters(String folder) {
    return scope.enters(folder.substring(prefix.length(), folder.length() - 1));
  }

  String version(String etag, long size) {
    // The suffix changes the version of any object that a new max_file_size lets in or shuts out.
    return etag.replace("\"", "") + (size > maxBytes ? ":oversized" : "");
  }
}
