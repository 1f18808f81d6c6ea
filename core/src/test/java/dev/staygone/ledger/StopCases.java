package dev.staygone.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.alert.Alerts;
import dev.staygone.push.BatchReport;
import dev.staygone.spi.Readers;
import dev.staygone.sync.Counts;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The three stop conditions, what is no sign of one, and what a pause lets through. */
abstract class StopCases {
  private final SharedLedger ledger;
  private final PushedSourceDriver shop;
  private final LedgerView view;

  StopCases(SharedLedger ledger) {
    this.ledger = ledger;
    shop = new PushedSourceDriver(ledger, SourcePolicy.DEFAULT);
    view = shop.view;
  }

  private void sendStale(String id, int times) {
    for (int i = 0; i < times; i++) {
      assertThat(shop.send(shop.write(id, 7))).isEqualTo("rejected older_than_witness");
    }
  }

  @Test
  void theFourthRejectionAgainstOneWitnessPausesAndPages() {
    shop.batch(shop.delete("a", 9), shop.delete("b", 9));
    sendStale("a", 3);
    sendStale("b", 3);
    assertThat(view.pause()).isEmpty();

    sendStale("a", 1);

    assertThat(view.pause()).contains(Pause.Condition.REPEATED_REJECTIONS);
    assertThat(view.alerts())
        .extracting(alert -> alert.topic().kind())
        .containsExactly(Alerts.Kind.PAUSE);
  }

  @Test
  void rejectionsFromADayAgoDoNotCount() {
    shop.send(shop.delete("a", 9));
    sendStale("a", 3);
    ledger.pass(Duration.ofHours(24));
    sendStale("a", 3);

    assertThat(view.pause()).isEmpty();
  }

  @Test
  void resumeResolvesThePageAndResetsTheCounts() {
    shop.send(shop.delete("a", 9));
    sendStale("a", 4);

    shop.resume();
    sendStale("a", 3);

    assertThat(view.pause()).isEmpty();
    assertThat(view.alerts())
        .extracting(Alerts.Alert::resolvedAt)
        .containsExactly(ledger.ledger.now());
  }

  @Test
  void holdsThatGrowInThreeRunsInARowPause() {
    Stream.of("a", "b", "b", "c", "d").forEach(id -> shop.send(shop.write(id, null)));
    assertThat(view.pause()).isEmpty();

    shop.send(shop.write("e", null));

    assertThat(view.pause()).contains(Pause.Condition.GROWING_HOLDS);
  }

  @Test
  void aGenerationThatMovesBackwardsPausesOnceItsBatchIsJudged() {
    shop.send(shop.write("a", 5));

    BatchReport report = shop.batch(shop.write("a", 4), shop.write("a", 6));

    assertThat(report.status()).isEqualTo(BatchReport.Status.PAUSED);
    assertThat(view.pause()).contains(Pause.Condition.GENERATION_MOVED_BACKWARDS);
    assertThat(view.standing("a")).isEqualTo("live at 6");
  }

  @Test
  void aReplayChangesNothingAndIsNoBackwardsSign() {
    PushedChange[] batch = {
      shop.write("a", 1), shop.write("a", 2), shop.write("a", 2, "conflict"), shop.write("a", 3),
      shop.write("b", 1), shop.delete("b", 2), shop.recreate("b", 3), shop.write("b", 4)
    };
    shop.batch(batch);
    List<History.Event> before = view.history("a");

    assertThat(shop.batch(batch).counts()).isEqualTo(new Counts(0, 2, 6, 0, 0, 0));
    assertThat(view.pause()).isEmpty();
    assertThat(view.history("a")).isEqualTo(before);
  }

  @Test
  void aReplayWithinOneBatchIsNoBackwardsSign() {
    shop.batch(
        shop.write("a", 1),
        shop.write("a", 2),
        shop.write("a", 1),
        shop.write("a", 3),
        shop.write("a", 4),
        shop.write("a", 3));

    assertThat(view.rejections()).hasSize(2);
    assertThat(view.pause()).isEmpty();
  }

  @Test
  void anOldGenerationWithOtherContentIsNoReplay() {
    shop.batch(shop.write("a", 1), shop.write("a", 2));

    shop.send(shop.write("a", 1, "after a counter was reset"));

    assertThat(view.pause()).contains(Pause.Condition.GENERATION_MOVED_BACKWARDS);
  }

  @Test
  void eachThresholdIsASetting() {
    var stop = new SourcePolicy.Stop(4, Duration.ofHours(24), 4, 3);
    PushedSourceDriver lenient =
        new PushedSourceDriver(ledger, new SourcePolicy(Duration.ofDays(30), null, false, stop));
    lenient.batch(lenient.delete("gone", 9), lenient.write("live", 9), lenient.write("gone", 1));
    for (int run = 0; run < 3; run++) {
      lenient.batch(
          lenient.write("gone", 1), lenient.write("live", 1), lenient.write("new" + run, null));
    }
    assertThat(lenient.view.pause()).isEmpty();

    lenient.send(lenient.write("live", 1));
    assertThat(lenient.view.pause()).isPresent();
  }

  @Test
  void aPauseStopsWritesAndNeverDeletions() {
    shop.batch(shop.write("a", 5), shop.write("a", 4));

    assertThat(shop.batch(shop.write("b", 1), shop.delete("a", 6)).counts())
        .isEqualTo(new Counts(0, 0, 0, 0, 1, 1));
    assertThat(view.live()).isEmpty();

    shop.resume();
    assertThat(shop.send(shop.write("b", 1))).isEqualTo("applied");
  }

  @Test
  void aPausedPulledSourceStillDeletesAndNarrowsAndQueuesTheRest() {
    PulledSourceDriver wiki = new PulledSourceDriver(ledger, SourcePolicy.DEFAULT, true);
    Stream.of("fallen", "removed", "narrowed").forEach(id -> wiki.present(id, 5));

    assertThat(wiki.present("fallen", 4)).isEqualTo("rejected");
    assertThat(wiki.view.pause()).contains(Pause.Condition.GENERATION_MOVED_BACKWARDS);
    assertThat(wiki.gone("removed")).isEqualTo("deleted");
    assertThat(wiki.admit(wiki.present("narrowed", 6, Readers.only("hr"), wiki.nextSequence())))
        .isEqualTo("refused");
    assertThat(wiki.view.record("narrowed").readers()).isEqualTo(Readers.only("hr"));
    assertThat(wiki.view.text("narrowed")).isEqualTo("narrowed 5");
    assertThat(wiki.queued(PendingFetches.Cause.PAUSED)).isEqualTo(2);

    wiki.source.update(tx -> tx.stopConditions().resume(SharedLedger.ON_CALL));
    assertThat(wiki.present("fallen", 4)).isEqualTo("applied");
    assertThat(wiki.queued(PendingFetches.Cause.PAUSED)).isOne();
  }
}
