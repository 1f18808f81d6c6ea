package dev.staygone.audit;

import dev.staygone.deliver.Destination;
import dev.staygone.gate.Cause;
import dev.staygone.gate.State;
import dev.staygone.gate.Witness;
import dev.staygone.ledger.AuditLog;
import dev.staygone.ledger.ErasureGate;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Progress;
import dev.staygone.spi.Sink;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.Spill;
import dev.staygone.sync.Workspace;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares one of our own sinks with the ledger, beside deliveries. Repairs go through the outbox.
 */
final class ManagedAudit implements AutoCloseable {
  private static final byte WHOLE = 0;
  private static final byte PARTIAL = 1;
  private static final byte QUEUED = 2;
  private static final byte DEAD_LETTER = 3;

  private final SourceLedger source;
  private final Destination to;
  private final Workspace workspace;
  private final AuditOrder order;
  private final Spill seen;
  private final Spill ghostKeys;
  private final Map<Hash, Boolean> repairs = new TreeMap<>();
  private final Set<Hash> erasedGhosts = new HashSet<>();
  private final List<String> sample = new ArrayList<>();
  private long stored;
  private long missing;
  private long outdated;
  private long pending;

  ManagedAudit(SourceLedger source, Destination to, Workspace workspace, AuditOrder order) {
    this.source = source;
    this.to = to;
    this.workspace = workspace;
    this.order = order;
    this.seen = workspace.spill();
    this.ghostKeys = workspace.spill();
  }

  /** Something known about a key: a revision in the store, or a row in the outbox. */
  private record Sighting(byte kind, long revision, String id) {}

  void run(Sink.Inventory inventory) {
    Instant began = source.ledger().now();
    // Whatever is queued now, or changes from now on, may reach the store during the scan.
    long settled = source.read(Tables::state).counter();
    Paged.<Outbox.Item, Hash>items(
            Hash.ZERO,
            after -> source.read(tables -> tables.outbox().page(to.id(), after, Paged.SIZE)),
            Outbox.Item::key)
        .forEachOrdered(
            item -> note(item.key(), item.failure() == null ? QUEUED : DEAD_LETTER, 0, ""));
    try (Progress.Task task = workspace.progress().start(to.name() + ": reading", -1)) {
      inventory.scan(
          source.name(),
          one -> {
            note(one.key(), one.whole() ? WHOLE : PARTIAL, one.revision(), one.id());
            task.advance(1);
          });
    }
    compare(settled);
    queueRepairs();
    var entry =
        new AuditLog.Entry(began, ghostKeys.count(), missing, outdated, order.fixer() != null);
    source.update(tx -> tx.audits().put(to.id(), entry));
  }

  private void note(Hash key, byte kind, long revision, String id) {
    byte[] utf8 = Payloads.of(id);
    Payloads.put(
        seen.add(key, 1 + Long.BYTES + Payloads.size(utf8)).put(kind).putLong(revision), utf8);
  }

  private void compare(long settled) {
    Iterator<LedgerRecord> records =
        Paged.iterator(
            Paged.<LedgerRecord, Hash>pages(
                Hash.ZERO,
                after -> source.read(tables -> tables.records().page(after, Paged.SIZE)),
                LedgerRecord::key));
    LedgerRecord record = records.hasNext() ? records.next() : null;
    Cursor cursor = seen.read();
    for (boolean more = cursor.next(); more || record != null; ) {
      LedgerRecord mine =
          record != null && (!more || record.key().compareTo(cursor.key()) <= 0) ? record : null;
      Hash key = mine == null ? cursor.key() : mine.key();
      Set<Sighting> sightings = new HashSet<>();
      for (; more && cursor.key().equals(key); more = cursor.next()) {
        ByteBuffer in = cursor.payload();
        sightings.add(new Sighting(in.get(), in.getLong(), Payloads.text(in)));
      }
      judge(key, mine, sightings, settled);
      if (mine != null) {
        record = records.hasNext() ? records.next() : null;
      }
    }
  }

  private void judge(
      Hash key, @Nullable LedgerRecord record, Set<Sighting> sightings, long settled) {
    boolean queued = sightings.removeIf(one -> one.kind() == QUEUED);
    boolean deadLetter = sightings.removeIf(one -> one.kind() == DEAD_LETTER);
    stored += sightings.isEmpty() ? 0 : 1;
    if (queued || (record != null && record.lastEvent() > settled)) {
      pending++;
    } else if (record == null || !record.isLive()) {
      sightings.stream().findAny().ifPresent(one -> ghost(key, record, one.id()));
    } else if (sightings.stream()
        .anyMatch(one -> deadLetter || one.revision() != record.revision())) {
      outdated++;
      // The old text goes first, since the edit may have been a redaction.
      repair(key, true);
    } else if (!deadLetter
        && (sightings.isEmpty() || sightings.stream().anyMatch(one -> one.kind() == PARTIAL))) {
      missing++;
      repair(key, false);
    }
  }

  private void ghost(Hash key, @Nullable LedgerRecord record, String id) {
    Witness witness = record == null ? null : record.witness();
    Ghost ghost =
        new Ghost(
            record == null ? id : record.id(),
            key,
            witness == null ? Cause.SOURCE : witness.cause());
    order.ghosts().accept(ghost);
    ghostKeys.add(key, 0);
    if (sample.size() < AuditReport.SAMPLE) {
      sample.add(ghost.id());
    }
    if (record != null && record.state() == State.ERASED) {
      erasedGhosts.add(key);
    }
    repair(key, true);
  }

  private void repair(Hash key, boolean urgent) {
    repairs.put(key, urgent);
    if (repairs.size() == Paged.SIZE) {
      queueRepairs();
    }
  }

  private void queueRepairs() {
    if (order.fixer() != null && !repairs.isEmpty()) {
      source.update(tx -> tx.outbox().repair(tx, to.id(), repairs));
    }
    // A removal would leave their bytes, so they get a request and a receipt of their own.
    Operator fixer = order.fixer();
    if (fixer != null && !erasedGhosts.isEmpty()) {
      ErasureGate.erase(
          source.ledger(),
          List.of(new ErasureGate.Target(source, erasedGhosts)),
          ErasureLog.Basis.AUDIT,
          fixer);
    }
    erasedGhosts.clear();
    repairs.clear();
  }

  /** A ghost counts as removed once the sink has acknowledged that. */
  AuditReport report(List<Advice> problems) {
    long removed = 0;
    if (order.fixer() != null) {
      Cursor cursor = ghostKeys.read();
      for (List<Hash> keys :
          Paged.<Hash, Hash>pages(
              Hash.ZERO, after -> cursor.take(Paged.SIZE, (key, in) -> key), key -> key)) {
        removed += keys.size() - source.read(tables -> tables.outbox().find(to.id(), keys)).size();
      }
    }
    return new AuditReport(
        problems.isEmpty() ? AuditReport.Status.OK : AuditReport.Status.INCOMPLETE,
        stored,
        ghostKeys.count(),
        removed,
        null,
        new AuditReport.Faults(missing, outdated, pending, order.fixer() != null),
        sample,
        problems);
  }

  @Override
  public void close() {
    seen.close();
    ghostKeys.close();
  }
}
