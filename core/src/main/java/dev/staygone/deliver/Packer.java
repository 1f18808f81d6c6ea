package dev.staygone.deliver;

import dev.staygone.ledger.Cache;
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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads due keys with their records' current state, and parses and chunks them. */
final class Packer {
  private final Processor processor;
  private final Parsing parsing;
  private final boolean embeds;

  /** Unless some sink {@code embeds}, no later step will release a record's vectors. */
  Packer(Processor processor, Workspace workspace, boolean embeds) {
    this.processor = processor;
    this.parsing = new Parsing(processor, workspace);
    this.embeds = embeds;
  }

  private record Loaded(Outbox.Item item, @Nullable LedgerRecord record, Picture picture) {
    Cache.User user() {
      return new Cache.User(item.key(), record == null ? 0 : record.revision());
    }
  }

  private record Read(List<Loaded> batch, Set<Hash> withVectors) {}

  /** Packs the first of the chosen items, until their pictures weigh this many bytes. */
  Packed pack(SourceLedger source, Function<Outbox, List<Outbox.Item>> choose, int bytes) {
    Read read =
        source.read(
            tables -> {
              List<Loaded> batch = load(tables, choose.apply(tables.outbox()), bytes);
              List<Hash> keys = batch.stream().map(one -> one.item().key()).toList();
              return new Read(batch, tables.cache().usedBy(Cache.Kind.VECTOR, keys).keySet());
            });
    Map<Cache.User, Content.Document> documents = new LinkedHashMap<>();
    for (Loaded one : read.batch()) {
      if (one.picture().content() instanceof Content.Document document) {
        documents.put(one.user(), document);
      }
    }
    Map<Cache.User, Processor.Result> parsed = parsing.parse(source, documents);
    List<Parcel> parcels = new ArrayList<>();
    Map<Cache.User, Set<Hash>> spent = new HashMap<>();
    for (Loaded one : read.batch()) {
      Parcel parcel = pack(source, one, parsed.get(one.user()));
      parcels.add(parcel);
      if (parcel.live()
          && read.withVectors().contains(one.item().key())
          && (!embeds || parcel.failure() != null)) {
        spent.put(one.user(), Set.of());
      }
    }
    if (!spent.isEmpty()) {
      source.update(tx -> tx.cache().keepOnly(Cache.Kind.VECTOR, spent));
    }
    return new Packed(parcels.stream().map(Parcel::item).toList(), parcels);
  }

  private static List<Loaded> load(Tables tables, List<Outbox.Item> items, int room) {
    Map<Hash, LedgerRecord> records =
        tables.records().find(items.stream().map(Outbox.Item::key).toList());
    records.values().removeIf(record -> !record.isLive());
    Map<Long, Long> sizes =
        tables.pictures().sizes(records.values().stream().map(LedgerRecord::revision).toList());
    List<Long> revisions = new ArrayList<>();
    for (long bytes = 0; revisions.size() < items.size() && bytes < room; ) {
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

  private Parcel pack(SourceLedger source, Loaded loaded, Processor.@Nullable Result parsed) {
    Outbox.Item item = loaded.item();
    LedgerRecord record = loaded.record();
    if (record == null) {
      return Parcel.removal(item, false, null);
    }
    Processor.Result result =
        parsed != null ? parsed : processor.process(loaded.picture().content());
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
