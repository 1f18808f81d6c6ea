package dev.staygone.deliver;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Cache;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.OutboxReader;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.Sink;
import dev.staygone.workspace.Workspace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads due keys with their records' current state, and parses and chunks them. */
final class BatchBuilder {
  /** Small pictures come with their records, so only this many are read before they are weighed. */
  private static final int AT_A_TIME = 500;

  private final ContentProcessor processor;
  private final ParsingStage parsing;
  private final boolean embeds;

  /** Unless some sink {@code embeds}, no later step will release a record's vectors. */
  BatchBuilder(ContentProcessor processor, Workspace workspace, boolean embeds) {
    this.processor = processor;
    this.parsing = new ParsingStage(processor, workspace);
    this.embeds = embeds;
  }

  /** Chooses the items of a batch, a page at a time. */
  interface Choice {
    List<OutboxReader.Entry> after(Outbox.@Nullable Item last, OutboxReader reader, int limit);
  }

  private record Loaded(
      Outbox.Item item, OutboxReader.@Nullable Live record, RecordContent picture) {
    Cache.User user() {
      return new Cache.User(item.key(), record == null ? 0 : record.revision());
    }
  }

  private record Read(List<Loaded> batch, Set<Hash> withVectors, long latestFence) {}

  /** Packs the first of the chosen items, up to this many, or until they weigh this many bytes. */
  PreparedBatch pack(SourceLedger source, Choice choice, int rows, int bytes) {
    Read read =
        source.read(
            transaction -> {
              List<Loaded> batch =
                  load(transaction, choose(transaction.outboxReader(), choice, rows, bytes));
              List<Hash> keys = batch.stream().map(one -> one.item().key()).toList();
              return new Read(
                  batch,
                  transaction.cache().usedBy(Cache.Kind.VECTOR, keys).keySet(),
                  transaction.outbox().latestFence());
            });
    Map<Cache.User, Body.Document> documents = new LinkedHashMap<>();
    for (Loaded one : read.batch()) {
      if (one.picture().body() instanceof Body.Document document) {
        documents.put(one.user(), document);
      }
    }
    Map<Cache.User, ContentProcessor.Result> parsed = parsing.parse(source, documents);
    List<PreparedChange> parcels = new ArrayList<>();
    Map<Cache.User, Set<Hash>> spent = new HashMap<>();
    for (Loaded one : read.batch()) {
      PreparedChange change = pack(source, one, parsed.get(one.user()));
      parcels.add(change);
      if (change.live()
          && read.withVectors().contains(one.item().key())
          && (!embeds || change.failure() != null)) {
        spent.put(one.user(), Set.of());
      }
    }
    if (!spent.isEmpty()) {
      source.update(tx -> tx.cache().keepOnly(Cache.Kind.VECTOR, spent));
    }
    return new PreparedBatch(
        parcels.stream().map(PreparedChange::item).toList(), parcels, read.latestFence());
  }

  private static List<OutboxReader.Entry> choose(
      OutboxReader reader, Choice choice, int rows, int room) {
    List<OutboxReader.Entry> chosen = new ArrayList<>();
    long bytes = 0;
    while (chosen.size() < rows && bytes < room) {
      // At the weight so far. What is read past the room would be read again for the next batch.
      long fit = bytes == 0 ? AT_A_TIME : 1 + (room - bytes) * chosen.size() / bytes;
      int limit = (int) Math.min(fit, Math.min(AT_A_TIME, rows - chosen.size()));
      Outbox.Item last = chosen.isEmpty() ? null : chosen.get(chosen.size() - 1).item();
      List<OutboxReader.Entry> page = choice.after(last, reader, limit);
      for (int i = 0; i < page.size() && bytes < room; i++) {
        OutboxReader.Live record = page.get(i).record();
        bytes += record == null ? 0 : record.bytes();
        chosen.add(page.get(i));
      }
      if (page.size() < limit) {
        break;
      }
    }
    return chosen;
  }

  private static List<Loaded> load(ReadTransaction transaction, List<OutboxReader.Entry> entries) {
    List<Long> large = new ArrayList<>();
    for (OutboxReader.Entry entry : entries) {
      if (entry.record() != null && entry.record().small() == null) {
        large.add(entry.record().revision());
      }
    }
    Map<Long, RecordContent> pictures = transaction.contents().load(large);
    List<Loaded> batch = new ArrayList<>(entries.size());
    for (OutboxReader.Entry entry : entries) {
      OutboxReader.Live record = entry.record();
      RecordContent content = record == null ? RecordContent.EMPTY : record.small();
      if (content == null) {
        content = requireNonNull(pictures.get(requireNonNull(record).revision()));
      }
      batch.add(new Loaded(entry.item(), record, content));
    }
    return batch;
  }

  private PreparedChange pack(
      SourceLedger source, Loaded loaded, ContentProcessor.@Nullable Result parsed) {
    Outbox.Item item = loaded.item();
    OutboxReader.Live record = loaded.record();
    if (record == null) {
      return PreparedChange.removal(item, false, null);
    }
    ContentProcessor.Result result =
        parsed != null ? parsed : processor.process(loaded.picture().body());
    if (result instanceof ContentProcessor.Unprocessable refusal) {
      // The old text goes too, since the edit may have been a redaction.
      return PreparedChange.removal(item, true, refusal.reason());
    }
    var revision =
        new Sink.Revision(
            source.name(),
            record.id(),
            record.revision(),
            loaded.picture().title(),
            ((ContentProcessor.Chunks) result).chunks(),
            record.readers());
    return new PreparedChange(item, new Sink.Put(item.key(), item.fence(), revision), true, null);
  }
}
