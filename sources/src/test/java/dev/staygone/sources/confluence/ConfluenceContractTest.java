package dev.staygone.sources.confluence;

import dev.staygone.fixtures.confluence.ConfluenceFixture;
import dev.staygone.fixtures.confluence.FakeConfluence;
import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import org.junit.jupiter.api.Nested;

class ConfluenceContractTest {
  @Nested
  class OnCloud extends SourceContract {
    @Override
    protected SourceFixture open() {
      return new ConfluenceFixture(FakeConfluence.cloud());
    }
  }

  @Nested
  class OnDataCenter extends SourceContract {
    @Override
    protected SourceFixture open() {
      return new ConfluenceFixture(FakeConfluence.dataCenter());
    }
  }
}
