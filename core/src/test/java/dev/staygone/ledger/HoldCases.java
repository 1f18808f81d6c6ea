package dev.staygone.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import org.junit.jupiter.api.Test;

/** Changes that wait for a person. */
abstract class HoldCases {
  private final PushedSourceDriver shop;
  private final LedgerView view;

  HoldCases(SharedLedger ledger) {
    shop = new PushedSourceDriver(ledger, SourcePolicy.DEFAULT);
    view = shop.view;
  }

  private Holds.Hold onlyHold() {
    assertThat(view.holds()).hasSize(1);
    return view.holds().get(0);
  }

  @Test
  void aRecordKeepsItsNewestHeldWriteAndDeletion() {
    shop.batch(
        shop.delete("a", 9),
        shop.write("a", 10),
        shop.write("a", 12),
        shop.write("a", 11),
        shop.delete("a", null));

    assertThat(view.holds()).extracting(Holds.Hold::deletion).containsExactly(false, true);
    Holds.Hold write = view.holds().get(0);
    assertThat(LedgerView.textOf(shop.source.read(tx -> tx.holds().contentOf(write)).decode()))
        .isEqualTo("a 12");
  }

  @Test
  void onlyAnotherPictureGetsAnotherNumber() {
    shop.send(shop.write("a", null, "first"));
    long number = onlyHold().number();

    shop.send(shop.write("a", null, "first"));
    assertThat(onlyHold().number()).isEqualTo(number);
    shop.send(shop.write("a", null, ""));
    assertThat(onlyHold().number()).isGreaterThan(number);
  }

  @Test
  void aDeletionVoidsThatRecordsEarlierHolds() {
    shop.batch(shop.write("a", null), shop.delete("a", null), shop.write("b", null));

    shop.send(shop.delete("a", 9));

    assertThat(onlyHold().id()).isEqualTo("b");
  }

  @Test
  void approvalAppliesThePictureAndRecordsWhoAndWhy() {
    shop.batch(shop.delete("a", 9), shop.write("a", 10));

    assertThat(shop.approve(onlyHold())).isEqualTo(Outcome.APPLIED);

    assertThat(view.standing("a")).isEqualTo("live at 10");
    assertThat(view.text("a")).isEqualTo("a 10");
    assertThat(view.holds()).isEmpty();
    assertThat(view.decisions())
        .extracting(
            one -> one.action(), one -> one.by(), one -> one.reason(), one -> one.recordKey())
        .containsExactly(
            tuple(Decisions.Action.APPROVE, "on-call", "checked", shop.source.keyOf("a")));
  }

  @Test
  void approvalWithNoGenerationInventsNone() {
    shop.batch(shop.write("edited", 5), shop.write("removed", 6));
    shop.batch(
        shop.write("new", null, ""),
        shop.write("edited", null, "edit"),
        shop.delete("removed", null));

    view.holds().forEach(shop::approve);

    assertThat(view.standing("new")).isEqualTo("live at 0");
    assertThat(view.standing("edited")).isEqualTo("live at 5");
    assertThat(view.text("edited")).isEqualTo("edit");
    assertThat(view.standing("removed")).isEqualTo("deleted at 6");
  }

  @Test
  void approvalIsJudgedAgainstTheLedgerOfThatMoment() {
    shop.batch(
        shop.write("moved", 5),
        shop.write("moved", null),
        shop.write("moved", 7),
        shop.delete("erased", 9),
        shop.write("erased", 10));
    view.markErased("erased");

    assertThat(view.holds().stream().map(shop::approve))
        .containsExactlyInAnyOrder(Outcome.APPLIED, Outcome.REJECTED);

    assertThat(view.standing("moved")).isEqualTo("live at 7");
    assertThat(view.standing("erased")).isEqualTo("erased at 9");
  }

  @Test
  void aDismissedPictureIsNotHeldAgain() {
    shop.batch(shop.delete("a", 9), shop.write("a", 10, "spam"));
    shop.dismiss(onlyHold());

    assertThat(shop.send(shop.write("a", 11, "spam"))).isEqualTo("rejected dismissed");
    assertThat(view.holds()).isEmpty();
    assertThat(shop.send(shop.write("a", 11, "other"))).isEqualTo("held unclear_intent");
  }

  @Test
  void aDismissedDeletionIsHeldAgainOnceTheRecordMoves() {
    shop.batch(shop.write("a", 1), shop.delete("a", null));
    shop.dismiss(onlyHold());
    assertThat(shop.send(shop.delete("a", null))).isEqualTo("rejected dismissed");

    shop.send(shop.write("a", 2));
    assertThat(shop.send(shop.delete("a", null))).isEqualTo("held no_generation");
  }
}
