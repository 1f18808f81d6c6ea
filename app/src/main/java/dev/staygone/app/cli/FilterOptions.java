package dev.staygone.app.cli;

import dev.staygone.review.ReviewFilter;
import dev.staygone.review.ReviewKey;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses review items. */
final class FilterOptions {
  @Option(names = "--source", paramLabel = "NAME", description = "Only this source's items.")
  private @Nullable String source;

  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "halt, pause, hold, unknown or dead_letter.")
  private ReviewKey.@Nullable Kind kind;

  @Option(names = "--reason", paramLabel = "REASON", description = "Such as untrusted_marker.")
  private @Nullable String reason;

  @Option(names = "--writer", paramLabel = "NAME", description = "Only what this writer sent.")
  private @Nullable String writer;

  @Option(
      names = "--id-prefix",
      paramLabel = "TEXT",
      description = "Only records whose ID begins so.")
  private @Nullable String idPrefix;

  ReviewFilter filter() {
    return new ReviewFilter(source, kind, reason, writer, idPrefix);
  }
}
