package dev.staygone.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.staygone.gate.DeletionCause;
import dev.staygone.gate.Witness;
import dev.staygone.spi.internal.EnumNames;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An operator's deletion, restore, purge, and the history of them all. */
abstract class LifecycleCases {
  private final SharedLedger ledger;
  private final PushedSourceDriver shop;
  private final LedgerView view;

  LifecycleCases(SharedLedger ledger) {
    this.ledger = ledger;
    shop = new PushedSourceDriver(ledger, SourcePolicy.DEFAULT);
    view = shop.view;
  }

  @Test
  void anOperatorsDeletionTakesTheLiveGenerationAndInventsNone() {
    shop.send(shop.write("a", 5));

    shop.operate(gate -> gate.delete("a", null));

    assertThat(view.standing("a")).isEqualTo("deleted at 5");
    assertThatThrownBy(() -> shop.operate(gate -> gate.delete("unseen", null)))
        .hasMessageContaining("no generation");
  }

  @Test
  void causesOnlyStrengthen() {
    shop.send(shop.delete("a", 5));
    shop.operate(gate -> gate.delete("a", null));
    shop.send(shop.delete("a", 6));

    assertThat(view.witness("a"))
        .isEqualTo(new Witness(6, ledger.ledger.now(), DeletionCause.OPERATOR, false));
  }

  @Test
  void restoreMakesTheKeptPictureLiveAtTheWitnesssGeneration() {
    shop.batch(shop.write("a", 5, "kept"), shop.delete("a", 9));

    assertThat(shop.restore("a")).isEqualTo(Outcome.APPLIED);

    assertThat(view.standing("a")).isEqualTo("live at 9");
    assertThat(view.text("a")).isEqualTo("kept");
    assertThat(shop.send(shop.write("a", 8))).isEqualTo("rejected older_than_witness");
    assertThat(shop.send(shop.write("a", 9, "kept"))).isEqualTo("unchanged");
    assertThat(shop.send(shop.write("a", 9, "other"))).isEqualTo("held conflict");
  }

  @Test
  void aRestoredRecordThatIsDeletedAgainWinsTiesAgain() {
    shop.batch(shop.write("a", 9), shop.delete("a", 9));
    shop.restore("a");
    shop.operate(gate -> gate.delete("a", null));

    assertThat(shop.send(shop.write("a", 9))).isEqualTo("rejected older_than_witness");
  }

  @Test
  void whatWasNeverLiveCannotBeRestored() {
    shop.send(shop.delete("a", 9));

    assertThatThrownBy(() -> shop.restore("a")).hasMessageContaining("never live");
    assertThat(view.decisions()).isEmpty();
  }

  @Test
  void purgeDropsThePictureInTimeAndNeverTheWitness() {
    shop.batch(shop.write("a", 5), shop.write("live", 5), shop.delete("a", 9));
    assertThat(shop.purgeThrough(Duration.ofDays(30).minusMillis(1))).isZero();

    ledger.pass(Duration.ofMillis(1));
    assertThat(shop.purge()).isOne();

    assertThat(view.standing("a")).isEqualTo("purged at 9");
    assertThat(view.rowsIn("staygone_picture")).isOne();
    assertThat(view.text("live")).isEqualTo("live 5");
    assertThatThrownBy(() -> shop.restore("a")).hasMessageContaining("purged");
    assertThat(shop.send(shop.write("a", 9))).isEqualTo("rejected older_than_witness");
    assertThat(shop.send("admin", shop.recreate("a", 10))).isEqualTo("applied");
  }

  @Test
  void aJumpOfTheClockPurgesNothingUntilTheClockHasGoneOnFromThere() {
    shop.batch(shop.write("a", 5), shop.delete("a", 9));
    ledger.pass(Duration.ofDays(40));

    assertThat(shop.purgeThrough(Duration.ofHours(23))).isZero();
    assertThat(shop.purgeThrough(Duration.ofHours(1))).isOne();
  }

  @Test
  void aPurgeSparesWhatItsOwnTransactionRestored() {
    shop.batch(shop.write("a", 5), shop.delete("a", 9));
    shop.purgeThrough(Duration.ofDays(30).minusHours(1));
    ledger.pass(Duration.ofHours(2));

    shop.source.update(
        tx -> {
          tx.operatorGate(SharedLedger.ON_CALL).restoreKept(shop.source.keyOf("a"));
          tx.purge(10);
        });

    assertThat(view.live()).containsExactly("a");
  }

  @Test
  void historyTellsEachStepAndWhoTookIt() {
    shop.batch("job", List.of(shop.write("a", 1), shop.write("a", 2), shop.delete("a", 3)));
    shop.restore("a");
    shop.operate(gate -> gate.delete("a", 4L));
    shop.purgeThrough(Duration.ofDays(31));
    shop.send(shop.write("a", 5));
    shop.send("admin", shop.recreate("a", 6));

    assertThat(view.history("a"))
        .extracting(
            event ->
                EnumNames.of(event.kind()) + " at " + event.generation() + " by " + event.actor())
        .containsExactly(
            "created at 1 by job",
            "updated at 2 by job",
            "deleted at 3 by job",
            "restored at 3 by operator on-call",
            "deleted at 4 by operator on-call",
            "purged at 4 by purge_after",
            "held at 5 by job",
            "recreated at 6 by admin");
  }
}
