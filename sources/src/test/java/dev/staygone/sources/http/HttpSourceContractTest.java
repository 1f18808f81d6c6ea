package dev.staygone.sources.http;

import dev.staygone.fixtures.wiki.FakeWiki;
import dev.staygone.fixtures.wiki.Reply;
import dev.staygone.spi.Source;
import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Nested;

class HttpSourceContractTest {
  @Nested
  class NextUrl extends SourceContract {
    @Override
    protected SourceFixture open() {
      return new Fixture("next");
    }
  }

  @Nested
  class Cursor extends SourceContract {
    @Override
    protected SourceFixture open() {
      return new Fixture("cursor");
    }
  }

  @Nested
  class Offset extends SourceContract {
    @Override
    protected SourceFixture open() {
      return new Fixture("offset");
    }
  }

  @Nested
  class Link extends SourceContract {
    @Override
    protected SourceFixture open() {
      return new Fixture("link");
    }
  }

  @Nested
  class Buckets extends SourceContract {
    @Override
    protected SourceFixture open() {
      return new Fixture(
          new WikiSetup()
              .set("list.url", "/pages?bucket={bucket}&of={buckets}")
              .set("list.buckets", 2),
          "next");
    }
  }

  @Nested
  class FeedAndTrash extends SourceContract {
    @Override
    protected SourceFixture open() {
      return new Fixture(
          new WikiSetup().set("feed", FakeWiki.feedByToken()).set("trash", FakeWiki.trashSection()),
          "next");
    }
  }

  private static final class Fixture implements SourceFixture {
    private final WikiSetup setup;
    private final Source source;

    Fixture(String paging) {
      this(new WikiSetup(), paging);
    }

    Fixture(WikiSetup setup, String paging) {
      this.setup = setup;
      setup.wiki.largestPage(7);
      source = setup.paging(paging).set("changes.version", "/version").open();
    }

    @Override
    public Source source() {
      return source;
    }

    @Override
    public void put(String id, String text) {
      setup.wiki.put(id, text);
    }

    @Override
    public void remove(String id) {
      if (source.trash().isPresent()) {
        setup.wiki.trash(id);
      } else {
        setup.wiki.remove(id);
      }
    }

    @Override
    public void expireFeed() {
      setup.wiki.expireTokens();
    }

    @Override
    public void reachable(boolean reachable) {
      setup.wiki.fault(call -> reachable ? null : Reply.status(503));
    }

    @Override
    public Set<Capability> capabilities() {
      Set<Capability> offered =
          EnumSet.of(Capability.LISTED_VERSIONS, Capability.CHECKPOINTS, Capability.CHANGE_LIST);
      if (setup.has("feed")) {
        offered.addAll(List.of(Capability.FEED, Capability.TRASH));
      }
      return offered;
    }

    @Override
    public void close() {
      setup.close();
    }
  }
}
