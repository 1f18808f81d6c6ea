package dev.staygone.testkit.drives;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.staygone.spi.Source;
import dev.staygone.testkit.NumberedFixture;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.testkit.SourceReader;
import dev.staygone.testkit.wiki.Reply;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A fake, and the sources that one test opens on it. Its records are files in the first drive. */
public final class DriveFixture<S extends FakeService> implements SourceFixture {
  public final S fake;
  public final Tree tree;

  private final List<Source> opened = new ArrayList<>();

  public DriveFixture(S fake) {
    this.fake = fake;
    this.tree = fake.tree();
  }

  /** Opens one more source, with the fake's config as it is now. */
  public Source open(Clock clock) {
    Source source = NumberedFixture.open(fake.config(), clock);
    opened.add(source);
    return source;
  }

  public SourceReader reader() {
    return new SourceReader(source());
  }

  /** The config on one line. */
  public String yaml() {
    return new ObjectMapper().valueToTree(fake.config()).toString();
  }

  @Override
  public Source source() {
    return opened.isEmpty() ? open(Clock.systemUTC()) : opened.get(0);
  }

  @Override
  public String idOf(String name) {
    return fake.idOf(name);
  }

  @Override
  public void put(String id, String text) {
    tree.put(id, FakeService.DRIVE, text);
  }

  @Override
  public void remove(String id) {
    tree.trash(id, true);
  }

  @Override
  public void expireFeed() {
    tree.expireTokens();
  }

  @Override
  public void reachable(boolean reachable) {
    fake.server().fault(request -> !reachable && !fake.isSignIn(request), Reply.status(503));
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(Capability.LISTED_VERSIONS, Capability.CHECKPOINTS, Capability.FEED);
  }

  @Override
  public void close() {
    opened.forEach(Source::close);
    fake.close();
  }
}
