package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real delivery mends what a crash or a failed item left undone. */
abstract class SinkRetryCases extends SinkCases {
  SinkRetryCases(Supplier<SinkFixture> fixtures) {
    super(fixtures);
  }

  @Test
  void crashAfterAWriteIsMendedWhenTheRecordIsThenDeleted(@TempDir Path folder) {
    try (Pipeline pipeline = new Pipeline(folder, sink, LEDGER)) {
      pipeline.write("d", "a b");
      pipeline.write("neighbour", "c");
      pipeline.deliverAndDieBeforeAcknowledging();
      assertThat(store.chunks(pipeline.key("d"))).containsExactly("a", "b");

      pipeline.delete("d");
      pipeline.deliver();

      assertThat(store.chunks(pipeline.key("d"))).isEmpty();
      assertThat(store.chunks(pipeline.key("neighbour"))).containsExactly("c");
    }
  }

  @Test
  void crashAfterADeleteIsMendedWhenTheRecordIsThenRestored(@TempDir Path folder) {
    try (Pipeline pipeline = new Pipeline(folder, sink, LEDGER)) {
      pipeline.write("d", "a b");
      pipeline.deliver();
      pipeline.delete("d");
      pipeline.deliverAndDieBeforeAcknowledging();
      assertThat(store.chunks(pipeline.key("d"))).isEmpty();

      pipeline.restore("d");
      pipeline.deliver();

      assertThat(store.chunks(pipeline.key("d"))).containsExactly("a", "b");
    }
  }

  @Test
  void itemThatFailsAloneStaysInTheOutboxAndIsRetried(@TempDir Path folder) {
    try (Pipeline pipeline = new Pipeline(folder, sink, LEDGER)) {
      pipeline.write("d", "a");
      pipeline.write("other", "b");
      pipeline.deliver();
      pipeline.delete("d");
      pipeline.delete("other");

      assertThat(pipeline.deliverFailing("d"))
          .singleElement()
          .asString()
          .contains("stay in the outbox");
      assertThat(store.chunks(pipeline.key("d"))).containsExactly("a");
      assertThat(store.chunks(pipeline.key("other"))).isEmpty();

      pipeline.deliver();

      assertThat(store.chunks(pipeline.key("d"))).isEmpty();
    }
  }
}
