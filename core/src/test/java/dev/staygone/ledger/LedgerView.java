package dev.staygone.ledger;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.alert.Alerts;
import dev.staygone.gate.LifecycleState;
import dev.staygone.gate.Witness;
import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.internal.EnumNames;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads one source's part of the ledger, in terms that a test can compare. */
record LedgerView(SharedLedger rig, SourceLedger source) {
  private static final int ALL = 100_000;

  Optional<LedgerRecord> find(String id) {
    return source.read(tx -> tx.records().find(source.keyOf(id)));
  }

  LedgerRecord record(String id) {
    return find(id).orElseThrow();
  }

  /** Such as "live at 3", or "nothing". */
  String standing(String id) {
    return find(id)
        .map(row -> EnumNames.of(row.state()) + " at " + row.generation())
        .orElse("nothing");
  }

  Witness witness(String id) {
    return requireNonNull(record(id).witness());
  }

  String text(String id) {
    LedgerRecord record = record(id);
    return textOf(source.read(tx -> tx.contents().of(record)));
  }

  static String textOf(RecordContent content) {
    return ((Body.Text) content.body()).text();
  }

  /** The live IDs. It also checks the count that the cap relies on. */
  List<String> live() {
    return source.read(
        tx -> {
          List<LedgerRecord> live = tx.records().inState(LifecycleState.LIVE, Hash.ZERO, ALL);
          assertThat(tx.state().live()).as("the live count").isEqualTo(live.size());
          return live.stream().map(LedgerRecord::id).toList();
        });
  }

  List<String> orphans() {
    return source.read(tx -> tx.records().orphans(Hash.ZERO, ALL)).stream()
        .map(LedgerRecord::id)
        .toList();
  }

  List<History.Event> history(String id) {
    LedgerRecord record = record(id);
    return source.read(tx -> tx.history().latest(record, ALL));
  }

  List<Holds.Hold> holds() {
    return source.read(tx -> tx.holds().page(0, ALL));
  }

  List<Rejections.Rejection> rejections() {
    return source.read(tx -> tx.rejections().page(null, Instant.EPOCH, 0, ALL));
  }

  List<Decisions.Decision> decisions() {
    return source.read(tx -> tx.decisions().page(0, ALL));
  }

  Optional<Pause.Condition> pause() {
    return source.read(tx -> tx.state().pause()).map(Pause::condition);
  }

  List<Alerts.Alert> alerts() {
    return source.read(tx -> Alerts.in(tx).about(source.name(), Instant.EPOCH));
  }

  List<Outbox.Item> urgent() {
    return source.read(tx -> tx.outbox().urgent(rig.sink, Hash.ZERO, ALL));
  }

  List<Outbox.Item> due() {
    return source
        .read(tx -> tx.outboxReader().due(rig.sink, rig.ledger.now(), Hash.ZERO, ALL))
        .stream()
        .map(OutboxReader.Entry::item)
        .toList();
  }

  void acknowledge(List<Outbox.Item> items) {
    source.update(tx -> tx.outbox().acknowledge(rig.sink, items));
  }

  /** Counts this source's rows in a table that is keyed by slot. */
  long rowsIn(String table) {
    return rig.place.number("select count(*) from " + table + " where slot >> 48 = " + source.id());
  }

  /** Leaves the row that an erasure leaves. */
  void markErased(String id) {
    rig.place.execute(
        """
        update staygone_record set state = 'erased', id = null, witness_cause = 'erasure'
        where source = %d and id = '%s'"""
            .formatted(source.id(), id));
  }
}
