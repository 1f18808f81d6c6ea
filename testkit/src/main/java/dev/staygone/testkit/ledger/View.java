package dev.staygone.testkit.ledger;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.gate.State;
import dev.staygone.gate.Witness;
import dev.staygone.ledger.Alerts;
import dev.staygone.ledger.Backlog;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.History;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.Pause;
import dev.staygone.ledger.Rejections;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Content;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Names;
import dev.staygone.spi.Picture;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads one source's part of the ledger, in terms that a test can compare. */
record View(Rig rig, SourceLedger source) {
  private static final int ALL = 100_000;

  Optional<LedgerRecord> find(String id) {
    return source.read(tables -> tables.records().find(source.keyOf(id)));
  }

  LedgerRecord record(String id) {
    return find(id).orElseThrow();
  }

  /** Such as "live at 3", or "nothing". */
  String standing(String id) {
    return find(id).map(row -> Names.of(row.state()) + " at " + row.generation()).orElse("nothing");
  }

  Witness witness(String id) {
    return requireNonNull(record(id).witness());
  }

  String text(String id) {
    LedgerRecord record = record(id);
    return textOf(source.read(tables -> tables.pictures().of(record)));
  }

  static String textOf(Picture picture) {
    return ((Content.Text) picture.content()).text();
  }

  /** The live IDs. It also checks the count that the cap relies on. */
  List<String> live() {
    return source.read(
        tables -> {
          List<LedgerRecord> live = tables.records().inState(State.LIVE, Hash.ZERO, ALL);
          assertThat(tables.state().live()).as("the live count").isEqualTo(live.size());
          return live.stream().map(LedgerRecord::id).toList();
        });
  }

  List<String> orphans() {
    return source.read(tables -> tables.records().orphans(Hash.ZERO, ALL)).stream()
        .map(LedgerRecord::id)
        .toList();
  }

  List<History.Event> history(String id) {
    LedgerRecord record = record(id);
    return source.read(tables -> tables.history().latest(record, ALL));
  }

  List<Holds.Hold> holds() {
    return source.read(tables -> tables.holds().page(0, ALL));
  }

  List<Rejections.Rejection> rejections() {
    return source.read(tables -> tables.rejections().page(null, Instant.EPOCH, 0, ALL));
  }

  List<Decisions.Decision> decisions() {
    return source.read(tables -> tables.decisions().page(0, ALL));
  }

  Optional<Pause.Condition> pause() {
    return source.read(tables -> tables.state().pause()).map(Pause::condition);
  }

  List<Alerts.Alert> alerts() {
    return source.read(tables -> tables.alerts().about(source.name(), Instant.EPOCH));
  }

  List<Outbox.Item> urgent() {
    return source.read(tables -> tables.outbox().urgent(rig.sink, Hash.ZERO, ALL));
  }

  List<Outbox.Item> due() {
    return source
        .read(tables -> tables.backlog().due(rig.sink, rig.ledger.now(), Hash.ZERO, ALL))
        .stream()
        .map(Backlog.Entry::item)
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
