package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Removing witnesses: a preview, and a person's approval of exactly that. */
abstract class WitnessRemovalCases {
  private static final Duration WEEK = Duration.ofDays(7);
  private static final SourcePolicy DECLARED =
      new SourcePolicy(Duration.ofDays(30), WEEK, false, SourcePolicy.DEFAULT.stop());

  private final SharedLedger ledger;
  private final PushedSourceDriver shop;
  private final LedgerView view;

  WitnessRemovalCases(SharedLedger ledger) {
    this.ledger = ledger;
    shop = new PushedSourceDriver(ledger, DECLARED);
    view = shop.view;
  }

  private void deliverAndAge(LedgerView of) {
    of.acknowledge(of.urgent());
    ledger.pass(WEEK);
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

    ledger.pass(WEEK);
    assertThat(
            WitnessRemoval.approve(
                    shop.source, requireNonNull(preview.token()), SharedLedger.ON_CALL)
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
    PushedSourceDriver undeclared = new PushedSourceDriver(ledger, SourcePolicy.DEFAULT);

    assertThatThrownBy(() -> WitnessRemoval.preview(undeclared.source, Duration.ofDays(999)))
        .hasMessageContaining("declares no max_staleness");
  }

  @Test
  void itIsRefusedForYoungerWitnessesAtThePreviewAndAtTheApproval() {
    shop.send(shop.delete("a", 9));
    deliverAndAge(view);
    String token = token(shop.source);
    SourceLedger stricter =
        ledger.ledger.source(
            shop.source.name(),
            false,
            new SourcePolicy(WEEK, WEEK.plusDays(1), false, DECLARED.stop()));

    assertThatThrownBy(() -> WitnessRemoval.preview(shop.source, WEEK.minusMillis(1)))
        .hasMessageContaining("max_staleness of 7d");
    assertThatThrownBy(() -> WitnessRemoval.approve(stricter, token, SharedLedger.ON_CALL))
        .hasMessageContaining("max_staleness of 8d");
    assertThat(view.standing("a")).isEqualTo("deleted at 9");
  }

  @Test
  void aTokenIsGoodOnlyForItsOwnWitnessesAndANamedPerson() {
    PushedSourceDriver other = new PushedSourceDriver(ledger, DECLARED);
    other.send(other.delete("a", 9));
    shop.batch(shop.delete("a", 9), shop.delete("b", 9));
    deliverAndAge(view);
    String token = token(shop.source);

    assertThatThrownBy(() -> WitnessRemoval.approve(shop.source, token, new Operator(" ", null)))
        .hasMessageContaining("a person's approval");
    assertThatThrownBy(() -> WitnessRemoval.approve(shop.source, "yes", SharedLedger.ON_CALL))
        .hasMessageContaining("not the token");
    assertThatThrownBy(() -> WitnessRemoval.approve(other.source, token, SharedLedger.ON_CALL))
        .hasMessageContaining("none was removed");
    shop.operate(gate -> gate.delete("b", null));
    assertThatThrownBy(() -> WitnessRemoval.approve(shop.source, token, SharedLedger.ON_CALL))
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
    ledger.pass(WEEK);

    assertThat(previewed(shop.source)).isEmpty();
    assertThat(WitnessRemoval.preview(shop.source, null).token()).isNull();
  }

  @Test
  void aPulledSourceKeepsAnOperatorsWitnessAndAsksOlderReadsAgain() {
    PulledSourceDriver wiki = new PulledSourceDriver(ledger, DECLARED, true);
    wiki.source.update(tx -> tx.operatorGate(SharedLedger.ON_CALL).delete("banned", null));
    long late = wiki.nextSequence();
    wiki.gone("removed");
    deliverAndAge(wiki.view);

    assertThat(previewed(wiki.source)).containsExactly("removed");
    WitnessRemoval.approve(wiki.source, token(wiki.source), SharedLedger.ON_CALL);

    assertThat(wiki.view.standing("removed")).isEqualTo("nothing");
    assertThat(wiki.present("removed", 1, late)).isEqualTo("too old");
  }
}
