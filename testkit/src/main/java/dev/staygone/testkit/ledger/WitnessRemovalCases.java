package dev.staygone.testkit.ledger;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Policy;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WitnessRemoval;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Removing witnesses: a preview, and a person's approval of exactly that. */
abstract class WitnessRemovalCases {
  private static final Duration WEEK = Duration.ofDays(7);
  private static final Policy DECLARED =
      new Policy(Duration.ofDays(30), WEEK, false, Policy.DEFAULT.stop());

  private final Rig rig;
  private final Pushing shop;
  private final View view;

  WitnessRemovalCases(Rig rig) {
    this.rig = rig;
    shop = new Pushing(rig, DECLARED);
    view = shop.view;
  }

  private void deliverAndAge(View of) {
    of.acknowledge(of.urgent());
    rig.pass(WEEK);
  }

  private static String token(SourceLedger source) {
    return requireNonNull(WitnessRemoval.preview(source, null).token());
  }

  private static List<String> previewed(SourceLedger source) {
    return WitnessRemoval.preview(source, null).witnesses().map(WitnessRemoval.Entry::id).toList();
  }

  @Test
  void anApprovedPreviewRemovesItsWitnessesAndIsLogged() {
    shop.batch(
        shop.write("old", 1),
        shop.write("old", 2),
        shop.delete("old", 9),
        shop.delete("never live", 9),
        shop.write("live", 1));
    deliverAndAge(view);
    shop.send(shop.delete("young", 9));

    WitnessRemoval.Preview preview = WitnessRemoval.preview(shop.source, null);
    assertThat(preview.witnesses())
        .extracting(WitnessRemoval.Entry::id)
        .containsExactlyInAnyOrder("old", "never live");
    assertThat(preview.restorable()).isOne();
    assertThat(view.standing("old")).isEqualTo("deleted at 9");

    rig.pass(WEEK);
    assertThat(
            WitnessRemoval.approve(shop.source, requireNonNull(preview.token()), Rig.ON_CALL)
                .removed())
        .isEqualTo(2);

    assertThat(view.rowsIn("staygone_picture")).isOne();
    assertThat(view.rowsIn("staygone_event")).isEqualTo(2);
    assertThat(view.decisions())
        .extracting(one -> one.action(), one -> one.by(), one -> one.reason())
        .containsExactly(tuple(Decisions.Action.REMOVE_WITNESSES, "on-call", "checked"));
    assertThat(shop.send(shop.write("old", 1))).isEqualTo("applied");
    assertThat(shop.send(shop.write("young", 1))).isEqualTo("rejected older_than_witness");
  }

  @Test
  void itIsRefusedWhereNoStalenessIsDeclared() {
    Pushing undeclared = new Pushing(rig, Policy.DEFAULT);

    assertThatThrownBy(() -> WitnessRemoval.preview(undeclared.source, Duration.ofDays(999)))
        .hasMessageContaining("declares no max_staleness");
  }

  @Test
  void itIsRefusedForYoungerWitnessesAtThePreviewAndAtTheApproval() {
    shop.send(shop.delete("a", 9));
    deliverAndAge(view);
    String token = token(shop.source);
    SourceLedger stricter =
        rig.ledger.source(
            shop.source.name(), false, new Policy(WEEK, WEEK.plusDays(1), false, DECLARED.stop()));

    assertThatThrownBy(() -> WitnessRemoval.preview(shop.source, WEEK.minusMillis(1)))
        .hasMessageContaining("max_staleness of 7d");
    assertThatThrownBy(() -> WitnessRemoval.approve(stricter, token, Rig.ON_CALL))
        .hasMessageContaining("max_staleness of 8d");
    assertThat(view.standing("a")).isEqualTo("deleted at 9");
  }

  @Test
  void aTokenIsGoodOnlyForItsOwnWitnessesAndANamedPerson() {
    Pushing other = new Pushing(rig, DECLARED);
    other.send(other.delete("a", 9));
    shop.batch(shop.delete("a", 9), shop.delete("b", 9));
    deliverAndAge(view);
    String token = token(shop.source);

    assertThatThrownBy(() -> WitnessRemoval.approve(shop.source, token, new Operator(" ", null)))
        .hasMessageContaining("a person's approval");
    assertThatThrownBy(() -> WitnessRemoval.approve(shop.source, "yes", Rig.ON_CALL))
        .hasMessageContaining("not the token");
    assertThatThrownBy(() -> WitnessRemoval.approve(other.source, token, Rig.ON_CALL))
        .hasMessageContaining("none was removed");
    shop.operate(gate -> gate.delete("b", null));
    assertThatThrownBy(() -> WitnessRemoval.approve(shop.source, token, Rig.ON_CALL))
        .hasMessageContaining("none was removed");

    assertThat(previewed(shop.source)).hasSize(2);
  }

  @Test
  void theErasedTheUndeliveredTheHeldAndTheRecreatedStay() {
    shop.batch(
        shop.delete("erased", 9),
        shop.write("undelivered", 1),
        shop.delete("undelivered", 9),
        shop.delete("held", 9),
        shop.write("held", 10),
        shop.delete("recreated", 9),
        shop.recreate("recreated", 10));
    view.markErased("erased");
    rig.pass(WEEK);

    assertThat(previewed(shop.source)).isEmpty();
    assertThat(WitnessRemoval.preview(shop.source, null).token()).isNull();
  }

  @Test
  void aPulledSourceKeepsAnOperatorsWitnessAndAsksOlderReadsAgain() {
    Pulling wiki = new Pulling(rig, DECLARED, true);
    wiki.source.update(tx -> tx.operatorGate(Rig.ON_CALL).delete("banned", null));
    long late = wiki.draw();
    wiki.gone("removed");
    deliverAndAge(wiki.view);

    assertThat(previewed(wiki.source)).containsExactly("removed");
    WitnessRemoval.approve(wiki.source, token(wiki.source), Rig.ON_CALL);

    assertThat(wiki.view.standing("removed")).isEqualTo("nothing");
    assertThat(wiki.present("removed", 1, late)).isEqualTo("too old");
  }
}
