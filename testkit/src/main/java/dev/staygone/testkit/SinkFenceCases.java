package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.Sink;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What becomes of changes that arrive out of order. */
abstract class SinkFenceCases extends SinkCases {
  SinkFenceCases(Supplier<SinkFixture> fixtures) {
    super(fixtures);
  }

  @Test
  void staleWriteAfterADeleteIsDroppedOnlyByAFence() {
    apply(put("d", 3, "old"));
    apply(remove("d", 5));

    apply(put("d", 4, "stale"), put("other", 1, "fresh"));

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("stale")));
    assertThat(chunks("other")).containsExactly("fresh");
  }

  @Test
  void fenceOutlivesARestart() {
    apply(put("d", 3, "old"));
    apply(remove("d", 5));
    restart();

    apply(put("d", 4, "stale"));

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("stale")));
  }

  @Test
  void deleteThatOvertakesTheFirstWriteStillFences() {
    apply(remove("d", 5));

    apply(put("d", 4, "stale"));

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("stale")));
  }

  @Test
  void recordWithNoChunksKeepsItsFence() {
    apply(put("d", 5));

    apply(put("d", 4, "redacted since"));

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("redacted since")));
  }

  @Test
  void staleChangesSpareANewerRevision() {
    long late = 1L << 40;
    apply(put("d", late, "new"));

    apply(put("d", 4, "stale"));
    assertThat(chunks("d")).isEqualTo(ifFenced(List.of("new"), List.of("stale")));

    apply(remove("d", late - 1));
    assertThat(chunks("d")).isEqualTo(ifFenced(List.of("new"), List.of()));
  }

  /** A dead letter's text is withdrawn, and a retry that succeeds writes at the same fence. */
  @Test
  void equalFenceIsAccepted() {
    apply(remove("d", 5));

    apply(put("d", 5, "parsed at last"));
    assertThat(chunks("d")).containsExactly("parsed at last");

    apply(remove("d", 5));
    assertThat(chunks("d")).isEmpty();
  }

  @Test
  void laterWriteBringsADeletedRecordBack() {
    apply(put("d", 1, "a"));
    apply(remove("d", 2));

    apply(put("d", 3, "restored"));

    assertThat(chunks("d")).containsExactly("restored");
  }

  @Test
  void twoOpenSinksTakeTurns() {
    apply(put("d", 1, "a"));
    try (Sink second = store.open()) {
      assertThat(second.claim(LEDGER)).isEqualTo(identity);
      assertThat(second.apply(List.of(remove("d", 3)))).isEmpty();

      apply(put("d", 2, "stale"));
    }

    assertThat(chunks("d")).isEqualTo(ifFenced(List.of(), List.of("stale")));
  }

  /** A sink that denies having a fence must really have none, or its docs mislead. */
  private List<String> ifFenced(List<String> with, List<String> without) {
    return store.keepsFence() ? with : without;
  }
}
