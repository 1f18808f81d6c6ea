package dev.staygone.sources.s3;

import dev.staygone.spi.Ids;
import dev.staygone.spi.Source;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Lists a bucket. Each prefix one level below the configured one is a partition, and so is the top
 * level.
 */
record S3Listing(S3Calls calls, S3Scope scope, int pageSize) {
  /** These names cannot collide with a prefix, which always ends in a slash. */
  static final String TOP = "(top)";

  static final String ALL = "(all)";

  /** Partitions are discovered before every pass, so that must stay cheap. */
  private static final int MAX_PAGES = 5;

  private static final int MAX_PARTITIONS = 1000;

  List<String> names() {
    List<String> names = new ArrayList<>(List.of(TOP));
    String token = null;
    for (int pages = 0; pages < MAX_PAGES && names.size() <= MAX_PARTITIONS; pages++) {
      ListObjectsV2Response page = page(TOP, token);
      page.commonPrefixes().stream()
          .map(CommonPrefix::prefix)
          .filter(prefix -> Ids.flaw(prefix) == null && scope.skipsFolder(prefix).isEmpty())
          .forEach(names::add);
      if (!page.isTruncated()) {
        return names.size() == 1 || names.size() > MAX_PARTITIONS ? List.of(ALL) : names;
      }
      token = page.nextContinuationToken();
    }
    return List.of(ALL);
  }

  /** Continues until a page says that it is the last, since any page may be short or empty. */
  void list(String part, @Nullable String resumeAt, Source.Listing listing) {
    String token = resumeAt;
    while (true) {
      ListObjectsV2Response page = page(part, token);
      for (CommonPrefix folder : page.commonPrefixes()) {
        scope
            .skipsFolder(folder.prefix())
            .ifPresent(reason -> listing.skip(folder.prefix(), reason));
      }
      for (S3Object object : page.contents()) {
        if (scope.isFile(object.key())) {
          scope
              .choose(object.key())
              .report(
                  listing,
                  object.key(),
                  object.eTag() == null || object.size() == null
                      ? null
                      : scope.version(object.eTag(), object.size()));
        }
      }
      if (!page.isTruncated()) {
        return;
      }
      if (page.nextContinuationToken().equals(token)) {
        throw calls.cannotList(S3Failure.notS3());
      }
      token = page.nextContinuationToken();
      listing.checkpoint(token);
    }
  }

  private ListObjectsV2Response page(String part, @Nullable String token) {
    try {
      return calls.list(
          it ->
              it.prefix(part.endsWith("/") ? part : scope.prefix())
                  .delimiter(part.equals(TOP) ? "/" : null)
                  .maxKeys(pageSize)
                  .continuationToken(token));
    } catch (S3Failure failure) {
      throw calls.cannotList(failure);
    }
  }
}
