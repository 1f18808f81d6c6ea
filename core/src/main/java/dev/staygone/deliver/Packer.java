package dev.staygone.deliver;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.spi.Content;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Processor;
import dev.staygone.spi.Sink;
import dev.staygone.sync.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads due keys with their records' current state, and parses and chunks them. */
final class Packer {
  private static final int ROWS = 5000;
  private static final int BYTES = 4 << 20;

  private final Processor processor;
  private final Workspace workspace;

  Packer(Processor processor, Workspace workspace) {
    this.processor = processor;
    this.workspace = workspace;
  }

  private record Loaded(Outbox.Item item, @Nullable LedgerRecord record, Picture picture) {}

  /** Returns the next batch in key order, which is empty at the end. */
  List<Parcel> pack(SourceLedger source, int sink, Hash after) {
    List<Loaded> batch =
        source.read(
            tables -> load(tables, tables.outbox().due(sink, source.ledger().now(), after, ROWS)));
    Map<Hash, Parcel> parsed = new ConcurrentHashMap<>();
    workspace
        .atMost(Runtime.getRuntime().availableProcessors())
        .sideBySide(
            batch.stream()
                .filter(one -> one.picture().content() instanceof Content.Document)
                .toList(),
            one -> parsed.put(one.item().key(), pack(source, one)));
    return batch.stream()
        .map(one -> parsed.computeIfAbsent(one.item().key(), key -> pack(source, one)))
        .toList();
  }

  private static List<Loaded> load(Tables tables, List<Outbox.Item> items) {
    Map<Hash, LedgerRecord> records =
        tables.records().find(items.stream().map(Outbox.Item::key).toList());
    records.values().removeIf(record -> !record.isLive());
    Map<Long, Long> sizes =
        tables.pictures().sizes(records.values().stream().map(LedgerRecord::revision).toList());
    List<Long> revisions = new ArrayList<>();
    for (long bytes = 0; revisions.size() < items.size() && bytes < BYTES; ) {
      LedgerRecord record = records.get(items.get(revisions.size()).key());
      long revision = record == null ? 0 : record.revision();
      revisions.add(revision);
      bytes += sizes.getOrDefault(revision, 0L);
    }
    Map<Long, Picture> pictures = tables.pictures().load(Set.copyOf(revisions));
    return IntStream.range(0, revisions.size())
        .mapToObj(
            i ->
                new Loaded(
                    items.get(i),
                    records.get(items.get(i).key()),
                    pictures.getOrDefault(revisions.get(i), Picture.EMPTY)))
        .toList();
  }

  private Parcel pack(SourceLedger source, Loaded loaded) {
    Outbox.Item item = loaded.item();
    LedgerRecord record = loaded.record();
    if (record == null) {
      return Parcel.removal(item, false, null);
    }
    Processor.Result result = processor.process(loaded.picture().content());
    if (result instanceof Processor.Unprocessable refusal) {
      // The old text goes too, since the edit may have been a redaction.
      return Parcel.removal(item, true, refusal.reason());
    }
    var revision =
        new Sink.Revision(
            source.name(),
            record.id(),
            record.revision(),
            loaded.picture().title(),
            ((Processor.Chunks) result).chunks(),
            record.readers());
    return new Parcel(item, new Sink.Put(item.key(), item.fence(), revision), true, null);
  }
}
