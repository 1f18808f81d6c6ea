package dev.staygone.sinks.kafka;

import dev.staygone.fixtures.TestServers;
import dev.staygone.sinks.DeliveredSinkContract;
import dev.staygone.testkit.SinkFixture;
import org.junit.jupiter.api.BeforeAll;

class KafkaContractTest extends DeliveredSinkContract {
  @BeforeAll
  static void needServer() {
    TestServers.kafka();
  }

  @Override
  protected SinkFixture newStore() {
    return new TestTopic();
  }
}
