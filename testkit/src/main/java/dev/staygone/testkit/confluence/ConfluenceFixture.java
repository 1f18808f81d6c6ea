package dev.staygone.testkit.confluence;

import dev.staygone.testkit.NumberedFixture;
import java.time.Clock;
import java.util.Set;

/**
 * The fake Confluence, for the contract suites. Removing a page trashes it, and writing restores
 * it.
 */
public final class ConfluenceFixture extends NumberedFixture {
  private final FakeConfluence site;
  private int created;

  public ConfluenceFixture(FakeConfluence site) {
    super(open(site.source(), Clock.systemUTC()));
    this.site = site;
    site.space("OTHER", "user:ann");
  }

  @Override
  public void put(String name, String text) {
    if (isNumbered(name)) {
      site.status(idOf(name), "current");
      site.edit(idOf(name), text);
    } else {
      number(name, site.create(created++ % 2 == 0 ? "MAIN" : "OTHER", text));
    }
  }

  @Override
  public void remove(String name) {
    site.status(idOf(name), "trashed");
  }

  @Override
  public void reachable(boolean reachable) {
    site.server().reachable(reachable);
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(
        Capability.LISTED_VERSIONS,
        Capability.CHECKPOINTS,
        Capability.CHANGE_LIST,
        Capability.TRASH);
  }

  @Override
  public void close() {
    site.close();
  }
}
