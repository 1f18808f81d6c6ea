package dev.staygone.sinks.chroma;

import dev.staygone.spi.Option;
import dev.staygone.spi.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The options that our own collection and someone else's share. */
final class ChromaOptions {
  static final Option<String> COLLECTION =
      Option.text("collection", "The collection's name.").required("documents");
  static final Option<String> TENANT =
      Option.text("tenant", "The collection's tenant.").orElse(CollectionName.DEFAULT_TENANT);
  static final Option<String> DATABASE =
      Option.text("database", "The collection's database.").orElse(CollectionName.DEFAULT_DATABASE);
  static final Option<String> TOKEN =
      Option.text("token", "Sent as a bearer token, and as `X-Chroma-Token`.").secret();
  static final Option<Settings> HEADERS =
      Option.map("headers", "Sent with each request, as a proxy may need.").secret();
  static final Option<Duration> TIMEOUT =
      Option.duration("timeout", "The longest wait for a request and its whole answer.")
          .orElse("60s");

  private ChromaOptions() {}

  /** A type's own options, followed by these. */
  static List<Option<?>> after(Option<?>... own) {
    List<Option<?>> all = new ArrayList<>(List.of(own));
    all.addAll(List.of(COLLECTION, TENANT, DATABASE, TOKEN, HEADERS, TIMEOUT));
    return all;
  }
}
