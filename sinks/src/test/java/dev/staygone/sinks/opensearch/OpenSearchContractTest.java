package dev.staygone.sinks.opensearch;

import dev.staygone.fixtures.TestServers;
import dev.staygone.testkit.SinkContract;
import dev.staygone.testkit.SinkFixture;
import org.junit.jupiter.api.BeforeAll;

class OpenSearchContractTest extends SinkContract {
  @BeforeAll
  static void needServer() {
    TestServers.openSearch();
  }

  @Override
  protected SinkFixture newStore() {
    return new IndexFixture(new TestIndex());
  }
}
