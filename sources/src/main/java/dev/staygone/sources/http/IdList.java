package dev.staygone.sources.http;

import static java.util.Objects.requireNonNull;

import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import java.net.URI;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The {@code list} section: every ID, with a checkpoint after each page. */
final class IdList {
  private final URI first;
  private final Pages pages;
  private final String tokenPrefix;

  IdList(Settings list, Origin origin, Api api, GoneWhen goneWhen) {
    list.allowOnly(Pages.keys());
    first = origin.url(list, "/pages");
    Paging paging = Paging.of(list, origin, first);
    pages = new Pages("list", list, paging, api, goneWhen);
    // A position means nothing in another listing, so a token says which one it belongs to.
    String listing = paging.getClass().getSimpleName() + " " + first;
    tokenPrefix = HexFormat.of().toHexDigits(listing.hashCode()) + " ";
  }

  void read(@Nullable String resumeAt, Source.Listing listing) {
    boolean ours = resumeAt != null && resumeAt.startsWith(tokenPrefix);
    pages.read(
        first,
        ours ? requireNonNull(resumeAt).substring(tokenPrefix.length()) : null,
        page -> {
          for (Pages.Item item : page.items()) {
            // Left out, a trashed record becomes a candidate even if its version did not move.
            if (!item.gone()) {
              listing.add(item.id(), item.version());
            }
          }
          page.next().ifPresent(position -> listing.checkpoint(tokenPrefix + position));
        });
  }
}
