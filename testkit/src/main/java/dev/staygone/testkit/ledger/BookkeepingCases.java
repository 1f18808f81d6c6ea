package dev.staygone.testkit.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.gate.Cause;
import dev.staygone.ledger.Alerts;
import dev.staygone.ledger.Backlog;
import dev.staygone.ledger.BreachCause;
import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.Halts;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.Pass;
import dev.staygone.ledger.PassLog;
import dev.staygone.ledger.Policy;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.Reply;
import dev.staygone.ledger.Requests;
import dev.staygone.ledger.Slices;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Transaction;
import dev.staygone.ledger.Waits;
import dev.staygone.spi.Hash;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tables in which reconciliation, delivery and paging keep their progress. */
abstract class BookkeepingCases {
  private final Rig rig;
  private final Pulling wiki;
  private final SourceLedger source;
  private final Instant now;
  private final Pass pass;

  BookkeepingCases(Rig rig) {
    this.rig = rig;
    wiki = new Pulling(rig, Policy.DEFAULT, true);
    source = wiki.source;
    now = rig.ledger.now();
    pass = new Pass(source.write(Transaction::beginPass), now, now);
  }

  @Test
  void aBucketKeepsItsCheckpointAndItsLatestCompletion() {
    var checkpoint = new Bucket.Checkpoint(10, "page 2", false);
    source.update(
        tx -> {
          tx.moveCursor("cursor");
          tx.buckets()
              .open(
                  List.of(Bucket.fresh(1, "a"), Bucket.fresh(2, "b"), Bucket.fresh(3, "c")), pass);
          tx.buckets().checkpoint(1, checkpoint);
          tx.buckets().tie(List.of(1), 7);
          tx.buckets().complete(List.of(2), pass);
          tx.buckets().complete(List.of(2), new Pass(0, Instant.EPOCH, Instant.EPOCH));
          tx.buckets().retire(List.of(3));
          tx.slices().complete(List.of(new Slices.Turn(4, Instant.EPOCH, Hash.ZERO)));
          tx.slices().complete(List.of(new Slices.Turn(4, now, Hash.ZERO)));
        });

    source.update(
        tx -> {
          assertThat(tx.state().cursor()).isEqualTo("cursor");
          assertThat(tx.buckets().all())
              .containsExactly(
                  new Bucket(1, "a", null, pass, checkpoint, 7, 0),
                  new Bucket(2, "b", pass, null, null, 0, 0));
          assertThat(tx.slices().all()).isEqualTo(Map.of(4, now));
        });
  }

  @Test
  void aHaltKeepsItsCandidatesFromBeingCanariesOrFreeSuspects() {
    Stream.of("candidate", "suspect", "sound").forEach(id -> wiki.present(id, 1));
    Stream.of("candidate", "suspect")
        .forEach(id -> wiki.say(id, wiki.draw(), new Reply.Absent(Cause.SOURCE, false)));
    var findings =
        new Halt.Findings(Halt.Trigger.OVER_CAP, 1, 0, 3, new Halt.Sample(0, 1, 0), false);
    Halt halt = new Halt(wiki.draw(), now, Hash.ZERO, findings, pass, null, false);
    var candidate = new Halts.Candidate(wiki.question("candidate", ""), Halt.Probed.GONE);

    source.update(
        tx -> {
          tx.halts().put(halt);
          tx.halts().addCandidates(halt, List.of(candidate, candidate));
          assertThat(tx.halts().all()).containsExactly(halt);
          assertThat(tx.halts().candidates(halt, Hash.ZERO, 9)).containsExactly(candidate);
          assertThat(tx.records().unsuspected(Hash.ZERO, 9))
              .extracting(LedgerRecord::id)
              .containsExactly("sound");
          assertThat(tx.questions().freeSuspects(Hash.ZERO, 9))
              .extracting(Question::id)
              .containsExactly("suspect");
          assertThat(tx.questions().bucketsInDoubt()).containsExactly(Bucket.WHOLE);

          tx.halts().markRestDone(pass);
          assertThat(tx.halts().all()).extracting(Halt::restDone).containsExactly(true);
          tx.halts().remove(halt);
          assertThat(tx.questions().freeSuspects(Hash.ZERO, 9)).hasSize(2);
          tx.questions().postponeSuspects();
          assertThat(tx.questions().page(Questions.Why.POSTPONED, Hash.ZERO, 9)).hasSize(2);
        });
  }

  @Test
  void aPassProvesSomethingOnceItsDeletionsAreDelivered() {
    Instant later = now.plusSeconds(1);
    source.update(
        tx -> {
          PassLog log = tx.passLog();
          log.add(tx, pass, PassLog.Ending.COMPLETE, PassLog.Figures.NONE, now);
          log.add(tx, pass, PassLog.Ending.HALTED, PassLog.Figures.NONE, null);
          assertThat(log.proof(false, now)).isEmpty();
          assertThat(log.awaitsMark(later)).isTrue();

          log.markDelivered(tx, later);
          var entry =
              new PassLog.Entry(now, now, PassLog.Ending.COMPLETE, PassLog.Figures.NONE, now, now);
          assertThat(log.proof(false, now)).contains(entry);
          assertThat(log.proofAt(false, now)).contains(entry);
          assertThat(log.firstComplete()).contains(entry);
          assertThat(log.since(now)).hasSize(2).startsWith(entry);
        });
  }

  @Test
  void theAllowanceAndAnsweredRequestsLastADay() {
    var answered = new Requests.Answered(Hash.ZERO, "{}");
    Instant tomorrow = now.plus(Duration.ofDays(1));
    source.update(
        tx -> {
          Duration day = Duration.ofDays(1);
          tx.allowance().spend(tx, 2, day);
          tx.allowance().spend(tx, 3, day);
          tx.requests().add(Hash.ZERO, answered, now);

          assertThat(tx.allowance().spent(now, day)).isEqualTo(5);
          assertThat(tx.allowance().spent(tomorrow, day)).isZero();
          assertThat(tx.requests().find(Hash.ZERO, now)).contains(answered);
          assertThat(tx.requests().find(Hash.ZERO, tomorrow)).isEmpty();
        });
  }

  @Test
  void aDeadLetterWaitsUntilItIsDueOrItsRecordMoves() {
    wiki.present("a", 1);
    wiki.view.acknowledge(wiki.view.due());
    source.update(tx -> tx.outbox().backfill(tx, rig.sink));
    Outbox.Item item = wiki.view.due().get(0);

    source.update(
        tx -> {
          Outbox outbox = tx.outbox();
          outbox.requeue(tx, rig.sink, item, now.plusSeconds(60), "corrupt");
          assertThat(tx.backlog().due(rig.sink, now, Hash.ZERO, 9)).isEmpty();
          assertThat(outbox.backlog(rig.sink)).isZero();
          outbox.reschedule(rig.sink, item.key(), now);
          assertThat(tx.backlog().due(rig.sink, now, Hash.ZERO, 9))
              .map(Backlog.Entry::item)
              .hasSize(1)
              .isEqualTo(outbox.deadLetters(rig.sink, Hash.ZERO, 9));
        });
    wiki.gone("a");

    source.update(
        tx -> {
          assertThat(tx.outbox().countDeadLetters(rig.sink)).isZero();
          assertThat(tx.outbox().oldestUrgent(rig.sink)).contains(now);
          assertThat(tx.outbox().find(rig.sink, List.of(item.key(), item.key(), Hash.ZERO)))
              .containsOnlyKeys(item.key());
        });
  }

  @Test
  void acknowledgingManyItemsSparesOneThatMovedOrWasLeftOut() {
    IntStream.range(0, 130).forEach(i -> wiki.present("page-" + i, 1));
    List<Outbox.Item> all = wiki.view.due();
    Hash moved = all.get(50).key();
    wiki.gone(source.read(tables -> tables.records().find(moved)).orElseThrow().id());

    wiki.view.acknowledge(all.subList(1, 129));
    assertThat(wiki.view.due()).containsExactly(all.get(0), all.get(129));
    assertThat(wiki.view.urgent()).extracting(Outbox.Item::key).containsExactly(moved);

    source.update(tx -> tx.outbox().backfill(tx, rig.sink));
    List<Outbox.Item> most = new ArrayList<>(wiki.view.due());
    Outbox.Item refused = most.remove(100);
    wiki.view.acknowledge(most);
    assertThat(wiki.view.due()).containsExactly(refused);
    assertThat(wiki.view.urgent()).hasSize(1);
  }

  @Test
  void aTopicHasOneOpenAlert() {
    var topic = new Alerts.Topic(Alerts.Kind.HALT, source.name(), "");
    var sent = new Alerts.Sent(2, now, true);
    source.update(
        tx -> {
          Alerts alerts = tx.alerts();
          alerts.raise(topic, "first", "look", now);
          alerts.raise(topic, "reworded", "look", now);
          List<Alerts.Alert> raised = alerts.about(source.name(), now);
          assertThat(raised).extracting(Alerts.Alert::summary).containsExactly("reworded");

          Alerts.Alert alert = raised.get(0);
          alerts.markSent(alert, "pager", new Alerts.Sent(1, now, false));
          alerts.markSent(alert, "pager", sent);
          assertThat(alerts.sent(alert, "pager")).contains(sent);
          assertThat(alerts.unclosed()).contains(alert);
          alerts.close(alert);
          assertThat(alerts.unclosed()).doesNotContain(alert);
        });
  }

  @Test
  void aHeldDeletionIsAWaitUntilItIsDecided() {
    Pushing shop = new Pushing(rig, Policy.DEFAULT);
    shop.send(shop.delete("a", null));
    shop.source.update(tx -> assertThat(tx.holds().oldestDeletion()).contains(now));

    rig.pass(Duration.ofMinutes(1));
    shop.dismiss(shop.view.holds().get(0));

    shop.source.update(
        tx ->
            assertThat(tx.waits().during(now, now))
                .containsExactly(new Waits.Wait(now, tx.now(), BreachCause.HELD_DELETION)));
  }
}
