package dev.staygone.testkit.wiki;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.testkit.NumberedFixture;
import java.time.Clock;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;

/** The real MediaWiki, for the contract suites. Writing a deleted page restores it first. */
public final class MediaWikiFixture extends NumberedFixture {
  private final TestMediaWiki wiki;
  private final Set<String> deleted = new HashSet<>();

  public MediaWikiFixture(TestMediaWiki wiki) {
    super(open(wiki.source(), Clock.systemUTC()));
    this.wiki = wiki;
  }

  @Override
  public void put(String name, String text) {
    if (deleted.remove(name)) {
      wiki.restore(title(name));
    }
    number(name, wiki.edit(title(name), text));
  }

  @Override
  public void remove(String name) {
    wiki.delete(title(name));
    deleted.add(name);
  }

  @Override
  public void expireFeed() {
    wiki.forgetChanges();
  }

  @Override
  public void reachable(boolean reachable) {
    wiki.server().reachable(reachable);
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.LISTED_VERSIONS, Capability.CHECKPOINTS, Capability.FEED);
  }

  @Override
  public void close() {
    wiki.close();
  }

  /** With characters that a continuation must encode. */
  private static String title(String name) {
    return "Ü & a+b=" + HexFormat.of().formatHex(name.getBytes(UTF_8));
  }
}
