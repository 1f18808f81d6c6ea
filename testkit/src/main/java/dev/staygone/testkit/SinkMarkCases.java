package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Sink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A store shows how far deliveries have come, so that a ledger from a backup is noticed. */
abstract class SinkMarkCases extends SinkCases {
  SinkMarkCases(Supplier<SinkFixture> fixtures) {
    super(fixtures);
  }

  @Test
  void theLatestBatchIsKeptForEveryProcess() {
    assertThat(marks().latest()).isZero();
    send(7, put("d", 1, "a"));
    send(8, remove("d", 2));
    assertThat(marks().latest()).isEqualTo(8);
    assertThat(chunks("d")).isEmpty();

    try (Sink other = store.open()) {
      other.claim(LEDGER);
      assertThat(other.batchMarks().orElseThrow().latest()).isEqualTo(8);
      other.batchMarks().orElseThrow().apply(List.of(remove("e", 3)), 9);
    }
    assertThat(marks().latest()).isEqualTo(9);
    assertThat(sink.claim(LEDGER)).isEqualTo(identity);

    restart();
    assertThat(marks().latest()).isEqualTo(9);
  }

  @Test
  void everyKeysFenceIsReported() {
    send(1, put("live", 1, "a", "b"), put("empty", 2), put("gone", 3, "c"));
    send(2, remove("gone", 5), remove("never", 6));
    Map<Hash, Long> fences = new HashMap<>();
    marks().fences((key, fence) -> fences.merge(key, fence, Math::max));
    assertThat(fences)
        .isEqualTo(
            Map.of(
                key("wiki", "live"),
                1L,
                key("wiki", "empty"),
                2L,
                key("wiki", "gone"),
                5L,
                key("wiki", "never"),
                6L));
  }

  private void send(long batch, Sink.Change... changes) {
    assertThat(marks().apply(Stream.of(changes).map(this::embedded).toList(), batch)).isEmpty();
  }

  private Sink.BatchMarks marks() {
    assumeTrue(sink.batchMarks().isPresent(), "the sink keeps no marks");
    return sink.batchMarks().orElseThrow();
  }
}
