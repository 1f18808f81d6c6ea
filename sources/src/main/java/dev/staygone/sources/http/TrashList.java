package dev.staygone.sources.http;

import dev.staygone.sources.web.Api;
import dev.staygone.spi.Settings;
import dev.staygone.spi.Source;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;

/** The {@code trash} section: the IDs of what was trashed or archived. */
final class TrashList implements Source.Trash {
  private final URI first;
  private final Pages pages;

  TrashList(Settings trash, Origin origin, Api api) {
    trash.allowOnly(Pages.idKeys());
    first = origin.url(trash, "/trash");
    pages = new Pages("trash", trash, Paging.of(trash, origin, first), api, GoneWhen.NEVER);
  }

  @Override
  public void list(Consumer<List<String>> ids) {
    pages.read(first, null, page -> ids.accept(page.items().stream().map(Pages.Item::id).toList()));
  }
}
