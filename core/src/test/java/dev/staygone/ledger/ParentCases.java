package dev.staygone.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.gate.DeletionCause;
import dev.staygone.push.BatchReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a parent's deletion does to its children. */
abstract class ParentCases {
  private final PushedSourceDriver shop;
  private final PushedSourceDriver cascading;

  ParentCases(SharedLedger ledger) {
    shop = new PushedSourceDriver(ledger, SourcePolicy.DEFAULT);
    cascading =
        new PushedSourceDriver(
            ledger, new SourcePolicy(Duration.ofDays(30), null, true, SourcePolicy.DEFAULT.stop()));
  }

  @Test
  void childrenBecomeListedOrphans() {
    shop.batch(
        shop.write("garden", 1),
        shop.child("rake", 1, "garden", 1),
        shop.child("mug", 1, "never seen", null));

    assertThat(shop.batch(shop.delete("garden", 2)).orphaned()).isOne();

    assertThat(shop.view.live()).containsExactlyInAnyOrder("rake", "mug");
    assertThat(shop.view.orphans()).containsExactly("rake");
  }

  @Test
  void aStaleWriteNeverAttachesAChildToANewParentWithTheOldId() {
    shop.batch(
        shop.write("garden", 1),
        shop.child("rake", 1, "garden", 1),
        shop.delete("garden", 2),
        shop.recreate("garden", 3));

    assertThat(shop.send(shop.child("rake", 1, "garden", 1))).isEqualTo("unchanged");
    assertThat(shop.send(shop.child("rake", 2, "garden", 1))).isEqualTo("held stale_reference");
    assertThat(shop.send(shop.child("rake", 2, "garden", null))).isEqualTo("held stale_reference");
    assertThat(shop.view.orphans()).containsExactly("rake");

    assertThat(shop.send(shop.child("rake", 2, "garden", 3))).isEqualTo("applied");
    assertThat(shop.view.orphans()).isEmpty();
  }

  @Test
  void anotherParentAtTheLiveGenerationIsAConflict() {
    cascading.send(cascading.child("rake", 1, "garden", null));

    assertThat(cascading.send(cascading.child("rake", 1, "tools", null)))
        .isEqualTo("held conflict");

    cascading.approve(cascading.view.holds().get(0));
    assertThat(cascading.batch(cascading.delete("tools", 1)).cascaded()).isOne();
  }

  @Test
  void anApprovedChildOfADeletedParentIsAnOrphan() {
    shop.batch(shop.delete("garden", 2), shop.child("rake", 1, "garden", 1));

    shop.approve(shop.view.holds().get(0));

    assertThat(shop.view.orphans()).containsExactly("rake");
  }

  @Test
  void aCascadeTakesEveryDescendantAndSparesWhatMovedAway() {
    cascading.batch(
        cascading.write("garden", 1),
        cascading.child("tools", 4, "garden", 1),
        cascading.child("rake", 7, "tools", 4),
        cascading.child("mug", 1, "garden", 1));

    BatchReport report =
        cascading.batch(cascading.child("mug", 2, "kitchen", null), cascading.delete("garden", 2));

    assertThat(report.cascaded()).isEqualTo(2);
    assertThat(cascading.view.live()).containsExactly("mug");
    assertThat(cascading.view.witness("rake").cause()).isEqualTo(DeletionCause.PARENT);
    assertThat(cascading.view.urgent()).hasSize(3);
    assertThat(cascading.send(cascading.write("rake", 7))).isEqualTo("rejected older_than_witness");
  }

  @Test
  void aRestoredChildDoesNotBelongToItsParentsSuccessor() {
    cascading.batch(
        cascading.child("rake", 1, "garden", null),
        cascading.delete("garden", 2),
        cascading.recreate("garden", 3));
    cascading.restore("rake");

    cascading.send(cascading.delete("garden", 4));

    assertThat(cascading.view.orphans()).containsExactly("rake");
  }

  @Test
  void aCascadeEndsOnARingAndOnAWideFamily() {
    List<PushedChange> family = new ArrayList<>();
    IntStream.range(0, 20)
        .forEach(i -> family.add(cascading.child("ring" + i, 1, "ring" + (i + 1) % 20, 1)));
    IntStream.range(0, 1100).forEach(i -> family.add(cascading.child("leaf" + i, 1, "ring7", 1)));
    family.add(cascading.delete("ring0", 2));

    assertThat(cascading.batch("job", family).cascaded()).isEqualTo(1119);
    assertThat(cascading.view.live()).isEmpty();
  }
}
