package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.staygone.spi.Problem;
import dev.staygone.spi.Sink;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A store belongs to one ledger, and its loss is noticed. */
abstract class SinkClaimCases extends SinkCases {
  SinkClaimCases(Supplier<SinkFixture> fixtures) {
    super(fixtures);
  }

  @Test
  void identityLastsAsLongAsTheStore() {
    apply(put("d", 1, "a"));
    assertThat(sink.claim(LEDGER)).isNotBlank().isEqualTo(identity);
    assertThat(restart()).isEqualTo(identity);
    assertThat(chunks("d")).containsExactly("a");

    store.lose();

    String anew = sink.claim(LEDGER);
    assertThat(anew).isNotBlank();
    assertThat(!anew.equals(identity)).as("the loss was noticed").isEqualTo(store.keepsMark());
    assertThat(chunks("d")).isEmpty();
  }

  @Test
  void anotherLedgerIsRefused() {
    assumeTrue(store.keepsMark(), "the sink cannot tell whose its store is");
    apply(put("d", 1, "a"));

    try (Sink intruder = store.open()) {
      assertThatThrownBy(() -> intruder.claim("ledger-two")).isInstanceOf(Problem.class);
    }

    assertThat(restart()).isEqualTo(identity);
    assertThat(chunks("d")).containsExactly("a");
  }

  @Test
  void ownershipIsReadWithoutAClaim() {
    assumeTrue(sink.ownership().isPresent(), "the sink cannot say whose its store is");
    apply(put("d", 1, "a"));
    try (Sink visitor = store.open()) {
      assertThat(visitor.ownership().orElseThrow().ledgerId()).contains(LEDGER);
    }

    store.lose();

    try (Sink visitor = store.open()) {
      assertThat(visitor.ownership().orElseThrow().ledgerId()).isEmpty();
    }
  }
}
