package dev.staygone.sinks.opensearch;

import dev.staygone.fixtures.TestServers;
import dev.staygone.sinks.DeliveredSinkContract;
import dev.staygone.testkit.SinkFixture;
import org.junit.jupiter.api.BeforeAll;

class OpenSearchContractTest extends DeliveredSinkContract {
  @BeforeAll
  static void needServer() {
    TestServers.openSearch();
  }

  @Override
  protected SinkFixture newStore() {
    return new IndexFixture(new TestIndex());
  }
}
