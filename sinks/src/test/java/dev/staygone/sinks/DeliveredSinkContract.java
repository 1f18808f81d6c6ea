package dev.staygone.sinks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.Sink;
import dev.staygone.testkit.SinkContract;
import dev.staygone.testkit.SinkFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The public contract, and cases in which the real engine mends what a crash or a failed item left
 * undone.
 */
public abstract class DeliveredSinkContract extends SinkContract {
  private static final String LEDGER = "ledger-one";

  @Nested
  class Retrying {
    @AutoClose private SinkFixture store;
    private Sink sink;

    @BeforeEach
    void claimStore() {
      store = newStore();
      sink = store.open();
      sink.claim(LEDGER);
    }

    @AfterEach
    void closeSink() {
      // A test whose server is missing was skipped before it had one.
      if (sink != null) {
        sink.close();
      }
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
}
