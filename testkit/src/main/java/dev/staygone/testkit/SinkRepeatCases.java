package dev.staygone.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** After a crash or a failed item, the engine sends what it could not acknowledge again. */
abstract class SinkRepeatCases extends SinkCases {
  SinkRepeatCases(Supplier<SinkFixture> fixtures) {
    super(fixtures);
  }

  @Test
  final void unacknowledgedWriteIsOvertakenByADeletion() {
    apply(put("d", 1, "a", "b"), put("neighbour", 2, "c"));
    restart();

    apply(remove("d", 3), put("neighbour", 2, "c"));

    assertThat(chunks("d")).isEmpty();
    assertThat(chunks("neighbour")).containsExactly("c");
  }

  @Test
  final void unacknowledgedDeletionIsOvertakenByARestore() {
    apply(put("d", 1, "a", "b"));
    apply(remove("d", 2));
    restart();

    apply(put("d", 3, "a", "b"));

    assertThat(chunks("d")).containsExactly("a", "b");
  }

  @Test
  final void failedItemIsTakenAfterALaterChangeOfAnotherRecord() {
    apply(put("d", 1, "a"), put("other", 2, "b"));
    apply(remove("other", 4));

    apply(remove("d", 3));

    assertThat(chunks("d")).isEmpty();
    assertThat(chunks("other")).isEmpty();
  }
}
