package dev.staygone.sources.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.sources.web.Api;
import dev.staygone.sources.web.Urls;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The {@code list} section: every ID, whole or in parts, with a checkpoint after each page. */
final class IdList {
  private final Optional<Split> split;

  /** The whole listing's first page. With a split, it only shows what each part's looks like. */
  private final URI first;

  private final String style;
  private final Pages pages;
  private final Field id;

  IdList(Settings list, Settings reconcile, Origin origin, Api api, GoneWhen goneWhen) {
    list.allowOnly(Pages.keys("buckets", "partitions", "partitions_from"));
    split = Split.of(list, reconcile, origin, api);
    first = split.map(parts -> parts.url().with("0")).orElseGet(() -> origin.url(list, "/pages"));
    Paging paging = Paging.of(list, origin, first);
    style = paging.getClass().getSimpleName();
    id = Field.required(list, "id", "/id");
    pages = new Pages("list", list, paging, api, goneWhen);
  }

  /**
   * The query is left out: it holds a page size, a filter or a secret, and none changes a record.
   */
  Source.Identity identity() {
    return new Source.Identity(Urls.canonical(first)).with("id", id.spelling());
  }

  Optional<Source.Parts> parts() {
    return split.map(Parts::new);
  }

  void readAll(@Nullable String resumeAt, Source.Listing listing) {
    split.ifPresentOrElse(
        parts -> parts.names().forEach(part -> read(parts.first(part), resumeAt, listing)),
        () -> read(first, resumeAt, listing));
  }

  private void read(URI from, @Nullable String resumeAt, Source.Listing listing) {
    // A position means nothing in another listing or part, so a token says which one it belongs to.
    String prefix = UUID.nameUUIDFromBytes((style + " " + from).getBytes(UTF_8)) + " ";
    AtomicBoolean firstPage = new AtomicBoolean(resumeAt == null);
    AtomicBoolean warned = new AtomicBoolean();
    pages.read(
        from,
        resumeAt != null && resumeAt.startsWith(prefix)
            ? resumeAt.substring(prefix.length())
            : null,
        page -> {
          for (Pages.Item item : page.items()) {
            // Left out, a trashed record becomes a candidate even if its version did not move.
            if (!item.gone()) {
              listing.add(item.id(), item.version());
            }
          }
          if (!warned.get()) {
            pages
                .unmappedMark(page)
                .ifPresent(
                    warning -> {
                      warned.set(true);
                      listing.warn(warning);
                    });
          }
          if (firstPage.getAndSet(false) && page.next().isEmpty()) {
            pages.overlookedLink(page).ifPresent(listing::warn);
          }
          page.next().ifPresent(position -> listing.checkpoint(prefix + position));
        });
  }

  private final class Parts implements Source.Parts {
    private final Split parts;

    Parts(Split parts) {
      this.parts = parts;
    }

    @Override
    public List<String> names() {
      return parts.names();
    }

    @Override
    public void list(String part, @Nullable String resumeAt, Source.Listing listing) {
      read(parts.first(part), resumeAt, listing);
    }
  }
}
