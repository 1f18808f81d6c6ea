package dev.staygone.deliver;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Backlog;
import dev.staygone.ledger.Cache;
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

  /** Chooses the items of a batch, a page at a time. */
  interface Choice {
    List<Backlog.Entry> after(Outbox.@Nullable Item last, Backlog backlog, int limit);
  }

  private record Loaded(Outbox.Item item, Backlog.@Nullable Live record, Picture picture) {
    Cache.User user() {
      return new Cache.User(item.key(), record == null ? 0 : record.revision());
    }
  }

  private record Read(List<Loaded> batch, Set<Hash> withVectors, long latestFence) {}

  /** Packs the first of the chosen items, up to this many, or until they weigh this many bytes. */
  Packed pack(SourceLedger source, Choice choice, int rows, int bytes) {
    Read read =
        source.read(
            tables -> {
              List<Loaded> batch = load(tables, choose(tables.backlog(), choice, rows, bytes));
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
    return new Packed(parcels.stream().map(Parcel::item).toList(), parcels, read.latestFence());
  }

  private static List<Backlog.Entry> choose(Backlog backlog, Choice choice, int rows, int room) {
    List<Backlog.Entry> chosen = new ArrayList<>();
    long bytes = 0;
    while (chosen.size() < rows && bytes < room) {
      // At the weight so far. What is read past the room would be read again for the next batch.
      long fit = bytes == 0 ? AT_A_TIME : 1 + (room - bytes) * chosen.size() / bytes;
      int limit = (int) Math.min(fit, Math.min(AT_A_TIME, rows - chosen.size()));
      Outbox.Item last = chosen.isEmpty() ? null : chosen.get(chosen.size() - 1).item();
      List<Backlog.Entry> page = choice.after(last, backlog, limit);
      for (int i = 0; i < page.size() && bytes < room; i++) {
        Backlog.Live record = page.get(i).record();
        bytes += record == null ? 0 : record.bytes();
        chosen.add(page.get(i));
      }
      if (page.size() < limit) {
        break;
      }
    }
    return chosen;
  }

  private static List<Loaded> load(Tables tables, List<Backlog.Entry> entries) {
    List<Long> large = new ArrayList<>();
    for (Backlog.Entry entry : entries) {
      if (entry.record() != null && entry.record().small() == null) {
        large.add(entry.record().revision());
      }
    }
    Map<Long, Picture> pictures = tables.pictures().load(large);
    List<Loaded> batch = new ArrayList<>(entries.size());
    for (Backlog.Entry entry : entries) {
      Backlog.Live record = entry.record();
      Picture picture = record == null ? Picture.EMPTY : record.small();
      if (picture == null) {
        picture = requireNonNull(pictures.get(requireNonNull(record).revision()));
      }
      batch.add(new Loaded(entry.item(), record, picture));
    }
    return batch;
  }

  private Parcel pack(SourceLedger source, Loaded loaded, Processor.@Nullable Result parsed) {
    Outbox.Item item = loaded.item();
    Backlog.Live record = loaded.record();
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
