package dev.staygone.deliver;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.ledger.Cache;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.Pictures;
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
import org.jspecify.annotations.Nullable;

/** Reads due keys with their records' current state, and parses and chunks them. */
final class Packer {
  /** Small pictures come with their records, so only this many are read before they are weighed. */
  private static final int AT_A_TIME = 500;

  private final Processor processor;
  private final Parsing parsing;
  private final boolean embeds;

  /** Unless some sink {@code embeds}, no later step will release a record's vectors. */
  Packer(Processor processor, Workspace workspace, boolean embeds) {
    this.processor = processor;
    this.parsing = new Parsing(processor, workspace);
    this.embeds = embeds;
  }

  private record Loaded(Outbox.Item item, Pictures.@Nullable Live record, Picture picture) {
    Cache.User user() {
      return new Cache.User(item.key(), record == null ? 0 : record.revision());
    }
  }

  private record Read(List<Loaded> batch, Set<Hash> withVectors, long latestFence) {}

  /** Packs the first of the chosen items, until their pictures weigh this many bytes. */
  Packed pack(SourceLedger source, Function<Outbox, List<Outbox.Item>> choose, int bytes) {
    Read read =
        source.read(
            tables -> {
              List<Loaded> batch = load(tables, choose.apply(tables.outbox()), bytes);
              List<Hash> keys = batch.stream().map(one -> one.item().key()).toList();
              return new Read(
                  batch,
                  tables.cache().usedBy(Cache.Kind.VECTOR, keys).keySet(),
                  tables.outbox().latestFence());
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
      Parcel parcel = pack(source, one, parsed.isEmpty() ? null : parsed.get(one.user()));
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
    return new Packed(parcels.stream().map(Parcel::item).toList(), parcels, read.latestFence());
  }

  private static List<Loaded> load(Tables tables, List<Outbox.Item> items, int room) {
    Map<Hash, Pictures.Live> records = new HashMap<>();
    List<Long> large = new ArrayList<>();
    int taken = 0;
    for (long bytes = 0; taken < items.size() && bytes < room; taken++) {
      if (taken % AT_A_TIME == 0) {
        List<Outbox.Item> some = items.subList(taken, Math.min(items.size(), taken + AT_A_TIME));
        tables
            .pictures()
            .live(some.stream().map(Outbox.Item::key).toList())
            .forEach(record -> records.put(record.key(), record));
      }
      Pictures.Live record = records.get(items.get(taken).key());
      if (record != null) {
        bytes += record.bytes();
        if (record.small() == null) {
          large.add(record.revision());
        }
      }
    }
    Map<Long, Picture> pictures = tables.pictures().load(large);
    List<Loaded> batch = new ArrayList<>(taken);
    for (Outbox.Item item : items.subList(0, taken)) {
      Pictures.Live record = records.get(item.key());
      batch.add(
          new Loaded(
              item,
              record,
              record == null
                  ? Picture.EMPTY
                  : requireNonNullElse(record.small(), pictures.get(record.revision()))));
    }
    return batch;
  }

  private Parcel pack(SourceLedger source, Loaded loaded, Processor.@Nullable Result parsed) {
    Outbox.Item item = loaded.item();
    Pictures.Live record = loaded.record();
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
