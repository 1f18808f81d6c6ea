package dev.staygone.simulator.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.engine.DeliveryMode;
import dev.staygone.ledger.BreachCause;
import dev.staygone.operations.Operations;
import dev.staygone.spi.Readers;
import dev.staygone.window.Proof;
import dev.staygone.window.WindowReport;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What seeds have found, as scripts. The oracles judge every step of these too. */
class FindingsTest {
  private final World world = new World(RunMode.CRON, line -> {});

  @AfterEach
  void close() {
    world.close();
  }

  private Upstream install(SourceKind kind) {
    world.config.start(true);
    Upstream wiki = world.sources.add("wiki", kind, true, 3, 12);
    if (!wiki.isPulled()) {
      world.sources.sendAll(wiki);
    }
    world.work();
    return wiki;
  }

  private Proof.State window(Upstream source) {
    return world.product().operations.status().current().sources().get(source.name).window();
  }

  private WindowReport.Source report(Upstream source) {
    Operations operations = world.product().operations;
    return operations
        .status()
        .report(null, Instant.EPOCH, operations.now())
        .sources()
        .get(source.name);
  }

  @Test
  void aReportKeepsABreachInHoursThatTheClockTookBack() {
    Upstream wiki = install(SourceKind.LISTED);
    world.sources.delete(wiki, "wiki-1", true);
    world.pass(Duration.ofHours(26));
    world.machine.stepClock(Duration.ofHours(-30));

    assertThat(report(wiki).met()).isFalse();
    assertThat(report(wiki).breaches())
        .anySatisfy(breach -> assertThat(breach.causes()).contains(BreachCause.CLOCK_STEP));
  }

  @Test
  void anErasureFollowsItsSourceThroughARestoreFromBeforeItWasRepointedAndRenamed() {
    Upstream wiki = install(SourceKind.LISTED);
    world.machine.backUp();
    world.commands.erase(wiki, "wiki-4");
    world.config.repoint(wiki);
    world.config.rename(wiki);
    world.machine.restore(MachineEvents.Journal.KEPT, false);
    world.work();

    assertThat(world.product().operations.status().current().sources()).containsOnlyKeys(wiki.name);
    assertThat(world.stores.get(0).rows).containsKey("wiki-5").doesNotContainKey("wiki-4");
  }

  @Test
  void aStoreThatHasLeftAgesTheWindowFromBeforeTheDeletionsThatItLacks() {
    Upstream wiki = install(SourceKind.LISTED);
    world.sources.delete(wiki, "wiki-1", true);
    world.pass(Duration.ofHours(13));
    world.config.repoint(world.stores.get(0), world.config.newStore(true));
    world.work();
    world.pass(Duration.ofHours(13));
    world.work();

    assertThat(window(wiki)).isEqualTo(Proof.State.BREACHED);
  }

  @Test
  void aSourceThatHasLeftStaysInTheWindowOfALedgerThatIsRestoredUnderTheProcess() {
    Upstream wiki = install(SourceKind.LISTED);
    world.machine.backUp();
    world.sources.delete(wiki, "wiki-1", true);
    world.config.remove(wiki);
    world.pass(Duration.ofHours(26));
    world.machine.restore(MachineEvents.Journal.KEPT, true);

    assertThat(window(wiki)).isEqualTo(Proof.State.BREACHED);
  }

  @Test
  void aRecordArrivesWhileItsGhostWaitsToBeRemoved() {
    Upstream wiki = install(SourceKind.LISTED);
    SimStore store = world.stores.get(0);
    world.machine.backUp();
    world.sources.create(wiki);
    world.sources.delete(wiki, "wiki-1", true);
    world.commands.reconcile(wiki);
    world.storeEvents.trouble(store, SimStore.Trouble.REFUSES_DELETES);
    world.machine.restore(MachineEvents.Journal.KEPT, false);
    world.commands.reconcile(wiki);
    world.storeEvents.trouble(store, SimStore.Trouble.NONE);
    world.work();

    assertThat(store.rows.keySet()).containsExactlyElementsOf(wiki.dueIds());
  }

  @Test
  void aStoreThatCameAndLeftSinceTheBackupStaysInTheWindow() {
    Upstream wiki = install(SourceKind.LISTED);
    world.machine.backUp();
    SimStore later = world.config.newStore(true);
    world.config.name(later);
    world.work();
    world.config.remove(later);
    world.machine.restore(MachineEvents.Journal.KEPT, false);
    world.sources.delete(wiki, "wiki-1", true);
    world.pass(Duration.ofHours(26));
    world.work();
    assertThat(window(wiki)).isEqualTo(Proof.State.BREACHED);

    world.config.name(later);
    world.work();
    assertThat(window(wiki)).isEqualTo(Proof.State.MET);
    assertThat(later.rows.keySet()).containsExactlyElementsOf(wiki.dueIds());
  }

  @Test
  void aProcessWithASinkThatARestoredLedgerLacksSaysSo() {
    Upstream wiki = install(SourceKind.LISTED);
    world.machine.backUp();
    world.config.name(world.config.newStore(true));
    world.product().operations.sources().deliver();
    world.machine.restore(MachineEvents.Journal.LOST, true);
    assertThat(window(wiki)).isEqualTo(Proof.State.AT_RISK);

    world.sources.delete(wiki, "wiki-1", true);
    world.pass(Duration.ofHours(26));
    ProductProcess stale = world.product();
    stale.operations(DeliveryMode.NONE).sources().reconcile(wiki.name, false);
    stale.engine.delivery().urgent();
    assertThat(window(wiki)).isEqualTo(Proof.State.BREACHED);
  }

  @Test
  void aRestoredLedgerTakesNoExportOlderThanTheLastOneRead() {
    Upstream wiki = install(SourceKind.EXPORT);
    Origin.Export first = wiki.origin.export;
    world.machine.backUp();
    world.sources.delete(wiki, "wiki-1", true);
    world.sources.publish(wiki);
    world.work();
    world.sources.putBack(wiki, first);
    world.machine.restore(MachineEvents.Journal.KEPT, false);
    world.work();

    assertThat(world.stores.get(0).rows).doesNotContainKey("wiki-1");
    assertThat(world.product().operations.status().current().sources().get("wiki").halted())
        .isTrue();
  }

  @Test
  void aReportKeepsAWritersNarrowingThatWaitedTooLong() {
    Upstream shop = install(SourceKind.PUSHED);
    world.storeEvents.trouble(world.stores.get(0), SimStore.Trouble.REFUSES_DELETES);
    world.sources.share(shop, "wiki-1", Readers.NO_ONE);
    world.pass(Duration.ofHours(26));
    world.storeEvents.trouble(world.stores.get(0), SimStore.Trouble.NONE);
    world.work();

    assertThat(window(shop)).isEqualTo(Proof.State.MET);
    assertThat(report(shop).met()).isFalse();
  }

  @Test
  void aPassProvesNothingWhileAStoreHasTheTextThatAnEditReplaced() {
    Upstream wiki = install(SourceKind.LISTED);
    SimStore first = world.stores.get(0);
    world.sources.edit(wiki, "wiki-1");
    world.config.repoint(first, world.config.newStore(true));
    world.pass(Duration.ofHours(26));
    world.work();
    world.config.name(first);
    assertThat(window(wiki)).isEqualTo(Proof.State.BREACHED);

    world.work();
    assertThat(window(wiki)).isEqualTo(Proof.State.MET);
  }

  @Test
  void aStoreThatHasLeftStaysInTheWindowOfALedgerThatIsRestoredUnderTheProcess() {
    Upstream shop = install(SourceKind.PUSHED);
    world.machine.backUp();
    world.config.repoint(world.stores.get(0), world.config.newStore(true));
    world.sources.delete(shop, "wiki-1", true);
    world.pass(Duration.ofHours(26));
    world.look();
    world.machine.restore(MachineEvents.Journal.KEPT, true);
    world.work();

    assertThat(window(shop)).isEqualTo(Proof.State.BREACHED);
  }

  @Test
  void aSourceThatHasLeftIsProvenNoLaterThanItsRotation() {
    Upstream wiki = install(SourceKind.ROTATED);
    world.sources.delete(wiki, "wiki-1", true);
    world.pass(Duration.ofHours(5));
    world.commands.reconcile(wiki);
    world.config.remove(wiki);
    world.pass(Duration.ofHours(20));

    assertThat(window(wiki)).isEqualTo(Proof.State.BREACHED);
  }

  @Test
  void aRetiredSourceStaysBreachedUntilItsRecordsHaveLeftTheStores() {
    Upstream wiki = install(SourceKind.LISTED);
    world.config.remove(wiki);
    world.sources.delete(wiki, "wiki-1", true);
    world.pass(Duration.ofHours(26));
    world.storeEvents.trouble(world.stores.get(0), SimStore.Trouble.REFUSES_DELETES);
    world.commands.retire(wiki);
    assertThat(window(wiki)).isEqualTo(Proof.State.BREACHED);

    world.storeEvents.trouble(world.stores.get(0), SimStore.Trouble.NONE);
    world.pass(Duration.ofHours(1));
    world.work();
    assertThat(world.product().operations.status().current().allMet()).isTrue();
  }

  @Test
  void aStoreThatWasStillEmptyAtTheBackupStaysInTheWindow() {
    Upstream wiki = install(SourceKind.LISTED);
    SimStore later = world.config.newStore(false);
    world.config.name(later);
    world.machine.backUp();
    world.work();
    world.config.remove(later);
    world.machine.restore(MachineEvents.Journal.KEPT, false);
    world.sources.delete(wiki, "wiki-1", true);
    world.pass(Duration.ofHours(26));
    world.work();

    assertThat(window(wiki)).isEqualTo(Proof.State.BREACHED);
  }

  @Test
  void aSourceIsKnownAtALocationThatARestoreUnderTheProcessTookFromTheLedger() {
    Upstream wiki = install(SourceKind.LISTED);
    world.machine.backUp();
    world.config.repoint(wiki);
    world.machine.restore(MachineEvents.Journal.KEPT, true);
    world.config.rename(wiki);

    assertThat(world.product().operations.status().current().sources()).containsOnlyKeys(wiki.name);
  }

  @Test
  void anErasureWaitsForAStoreThatARestoredLedgerKnowsByItsSuccessorsName() {
    Upstream wiki = install(SourceKind.LISTED);
    SimStore first = world.stores.get(0);
    world.machine.backUp();
    world.config.repoint(first, world.config.newStore(false));
    world.machine.restore(MachineEvents.Journal.KEPT, true);
    world.commands.erase(wiki, "wiki-1");

    assertThat(first.rows).containsKey("wiki-1");
    assertThat(world.product().erasures.pending()).hasSize(1);
  }

  @Test
  void anErasureReadsACleanStoreAgainBeforeItCompletes() {
    Upstream wiki = install(SourceKind.LISTED);
    SimStore first = world.stores.get(0);
    SimStore second = world.config.newStore(true);
    world.config.name(second);
    world.work();
    world.storeEvents.dump(first);
    world.storeEvents.trouble(second, SimStore.Trouble.DOWN);
    world.commands.erase(wiki, "wiki-1");
    world.storeEvents.reinsert(first);
    world.storeEvents.trouble(second, SimStore.Trouble.NONE);
    assertThat(world.product().erasures.resume()).hasSize(1);

    world.pass(Duration.ofHours(13));
    world.work();
    assertThat(world.product().erasures.pending()).isEmpty();
    assertThat(first.bytes).doesNotContainValue("wiki-1");
  }

  @Test
  void aSmallStepBackIsNoBreach() {
    Upstream wiki = install(SourceKind.LISTED);
    world.pass(Duration.ofHours(13));
    world.machine.stepClock(Duration.ofHours(-2));

    assertThat(report(wiki).met()).isTrue();
  }
}
