package dev.staygone.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.staygone.gate.Reason;
import dev.staygone.push.BatchReport;
import dev.staygone.sync.Counts;
import org.junit.jupiter.api.Test;

/** Each row of the gate's table, with what it leaves in the ledger. */
abstract class GateTableCases {
  private final PushedSourceDriver shop;
  private final LedgerView view;

  GateTableCases(SharedLedger ledger) {
    shop = new PushedSourceDriver(ledger, SourcePolicy.DEFAULT);
    view = shop.view;
  }

  @Test
  void nothingAboutAnErasedRecordIsKeptOrLogged() {
    shop.send(shop.delete("a", 9));
    view.markErased("a");

    assertThat(shop.send("admin", shop.recreate("a", 10))).isEqualTo("rejected erased");
    assertThat(shop.send(shop.write("a", null))).isEqualTo("rejected erased");
    assertThat(shop.send(shop.delete("a", 11))).isEqualTo("rejected erased");

    assertThat(view.standing("a")).isEqualTo("erased at 9");
    assertThat(view.rejections()).isEmpty();
    assertThat(view.holds()).isEmpty();
    assertThat(view.rowsIn("staygone_picture")).isZero();
  }

  @Test
  void aChangeWithNoGenerationIsHeld() {
    shop.batch(shop.write("live", 1), shop.delete("gone", 9));

    assertThat(shop.send(shop.write("new", null))).isEqualTo("held no_generation");
    assertThat(shop.send(shop.write("gone", null))).isEqualTo("held no_generation");
    assertThat(shop.send(shop.delete("live", null))).isEqualTo("held no_generation");

    assertThat(view.live()).containsExactly("live");
    assertThat(view.holds()).extracting(Holds.Hold::id).containsExactly("new", "gone", "live");
  }

  @Test
  void aWriteNoLaterThanTheWitnessIsRejectedAndLoggedWithBothGenerations() {
    shop.batch(shop.write("a", 7), shop.delete("a", 9));

    assertThat(shop.send(shop.write("a", 7))).isEqualTo("rejected older_than_witness");
    assertThat(shop.send("admin", shop.recreate("a", 9))).isEqualTo("rejected older_than_witness");

    assertThat(view.standing("a")).isEqualTo("deleted at 9");
    assertThat(view.rejections())
        .extracting(
            one -> one.id(),
            one -> one.by(),
            one -> one.generation(),
            one -> one.witnessGeneration())
        .containsExactly(tuple("a", "job", 7L, 9L), tuple("a", "admin", 9L, 9L));
  }

  @Test
  void aRecreatedRecordRemembersItsDeletion() {
    shop.batch(shop.delete("a", 9), shop.recreate("a", 12));

    assertThat(shop.send(shop.write("a", 9))).isEqualTo("rejected older_than_witness");
    assertThat(view.text("a")).isEqualTo("a 12");
  }

  @Test
  void aLaterWriteReturnsOnlyWithATrustedWritersMarker() {
    shop.send(shop.delete("a", 9));

    assertThat(shop.send("admin", shop.write("a", 10))).isEqualTo("held unclear_intent");
    assertThat(shop.send("job", shop.recreate("a", 11))).isEqualTo("held untrusted_marker");
    assertThat(view.standing("a")).isEqualTo("deleted at 9");

    assertThat(shop.send("admin", shop.recreate("a", 11))).isEqualTo("applied");
    assertThat(view.standing("a")).isEqualTo("live at 11");
    assertThat(view.holds()).isEmpty();
  }

  @Test
  void aChangeBehindTheLiveRecordIsRejected() {
    shop.send(shop.write("a", 5));

    assertThat(shop.send(shop.write("a", 4))).isEqualTo("rejected behind_live");
    assertThat(shop.send(shop.delete("a", 4))).isEqualTo("rejected behind_live");

    assertThat(view.standing("a")).isEqualTo("live at 5");
    assertThat(view.rejections())
        .extracting(Rejections.Rejection::liveGeneration)
        .containsExactly(5L, 5L);
  }

  @Test
  void aWriteAtTheLiveGenerationIsUnchangedOrAConflict() {
    shop.send(shop.write("a", 5, "first"));

    assertThat(shop.send(shop.write("a", 5, "first"))).isEqualTo("unchanged");
    assertThat(shop.send(shop.write("a", 5, "second"))).isEqualTo("held conflict");
    assertThat(view.text("a")).isEqualTo("first");
  }

  @Test
  void aWriteWhoseParentIsDeletedIsHeld() {
    shop.send(shop.delete("category", 9));

    assertThat(shop.send(shop.child("a", 1, "category", 8))).isEqualTo("held stale_reference");
    assertThat(view.standing("a")).isEqualTo("nothing");
  }

  @Test
  void aWriteToALiveRecordOrToNothingIsApplied() {
    assertThat(shop.send(shop.write("a", 1))).isEqualTo("applied");
    assertThat(shop.send(shop.write("a", 2))).isEqualTo("applied");

    assertThat(view.text("a")).isEqualTo("a 2");
    assertThat(view.rowsIn("staygone_picture")).isOne();
  }

  @Test
  void aDeletionLeavesAWitnessAtTheHigherGeneration() {
    shop.batch(shop.write("live", 5), shop.write("neighbour", 5));

    assertThat(shop.send(shop.delete("live", 5))).isEqualTo("deleted");
    assertThat(shop.send(shop.delete("unseen", 9))).isEqualTo("deleted");
    assertThat(shop.send(shop.delete("unseen", 3))).isEqualTo("unchanged");
    assertThat(view.standing("unseen")).isEqualTo("deleted at 9");
    assertThat(shop.send(shop.delete("unseen", 11))).isEqualTo("deleted");

    assertThat(view.standing("unseen")).isEqualTo("deleted at 11");
    assertThat(view.live()).containsExactly("neighbour");
  }

  @Test
  void aBatchGivesEveryCountAndListsItsExceptionsInOrder() {
    shop.batch(shop.delete("seasonal", 9), shop.delete("gifts", 9));

    BatchReport report =
        shop.batch(
            shop.write("garden", 12),
            shop.write("seasonal", 7),
            shop.recreate("gifts", 10),
            shop.write("outlet", null));

    assertThat(report.counts()).isEqualTo(new Counts(2, 0, 1, 1, 0, 0));
    assertThat(report.records())
        .containsExactly(
            new ChangeResult("seasonal", Outcome.REJECTED, Reason.OLDER_THAN_WITNESS, 7L, 9L, null),
            new ChangeResult("outlet", Outcome.HELD, Reason.NO_GENERATION, null, null, null));
  }
}
