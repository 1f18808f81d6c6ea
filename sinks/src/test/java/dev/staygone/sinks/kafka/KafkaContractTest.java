package dev.staygone.sinks.kafka;

import dev.staygone.fixtures.TestServers;
import dev.staygone.testkit.SinkContract;
import dev.staygone.testkit.SinkFixture;
import org.junit.jupiter.api.BeforeAll;

class KafkaContractTest extends SinkContract {
  @BeforeAll
  static void needServer() {
    TestServers.kafka();
  }

  @Override
  protected SinkFixture newStore() {
    return new TestTopic();
  }
}
