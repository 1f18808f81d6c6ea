package dev.staygone.sources.confluence;

import dev.staygone.testkit.SourceContract;
import dev.staygone.testkit.SourceFixture;
import dev.staygone.testkit.confluence.ConfluenceFixture;
import dev.staygone.testkit.confluence.FakeConfluence;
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
