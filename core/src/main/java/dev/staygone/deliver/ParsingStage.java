package dev.staygone.deliver;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.Cache;
import dev.staygone.ledger.ContentCodec;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.storage.lock.Locks;
import dev.staygone.workspace.Workspace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Parses documents, each only once however many records, revisions and sinks have it. */
final class ParsingStage {
  private final ContentProcessor processor;
  private final Workspace workspace;

  ParsingStage(ContentProcessor processor, Workspace workspace) {
    this.processor = processor;
    this.workspace = workspace.atMost(Runtime.getRuntime().availableProcessors());
  }

  Map<Cache.User, ContentProcessor.Result> parse(
      SourceLedger source, Map<Cache.User, Body.Document> documents) {
    Map<Cache.User, ContentProcessor.Result> results = new ConcurrentHashMap<>();
    Map<Hash, List<Cache.User>> costly = new LinkedHashMap<>();
    List<Cache.User> cheap = new ArrayList<>();
    documents.forEach(
        (user, document) ->
            (processor.isCostly(document)
                    ? costly.computeIfAbsent(
                        source.cacheKeys().text(document), hash -> new ArrayList<>())
                    : cheap)
                .add(user));
    Function<Cache.User, ContentProcessor.Result> process =
        user -> processor.process(requireNonNull(documents.get(user)));
    workspace.inParallel(cheap, user -> results.put(user, process.apply(user)));
    if (!costly.isEmpty()) {
      // Another sink waits here, and then finds the text in the cache.
      try (Locks.Held unused = source.ledger().locks().acquire("parse-" + source.id())) {
        results.putAll(throughCache(source, costly, process));
      }
    }
    return results;
  }

  private Map<Cache.User, ContentProcessor.Result> throughCache(
      SourceLedger source,
      Map<Hash, List<Cache.User>> users,
      Function<Cache.User, ContentProcessor.Result> process) {
    Map<Hash, byte[]> cached = source.read(tx -> tx.cache().find(users.keySet()));
    Map<Cache.User, ContentProcessor.Result> results = new ConcurrentHashMap<>();
    Queue<Cache.Entry> entries = new ConcurrentLinkedQueue<>();
    workspace.inParallel(
        users.entrySet(),
        group -> {
          byte[] known = cached.get(group.getKey());
          ContentProcessor.Result result =
              known == null
                  ? process.apply(group.getValue().get(0))
                  : new ContentProcessor.Chunks(ContentCodec.decodeTexts(known));
          group.getValue().forEach(user -> results.put(user, result));
          if (result instanceof ContentProcessor.Chunks text) {
            byte[] body = known == null ? ContentCodec.encodeTexts(text.chunks()) : known;
            group
                .getValue()
                .forEach(user -> entries.add(new Cache.Entry(user, group.getKey(), body)));
          }
        });
    source.update(tx -> tx.cache().put(Cache.Kind.TEXT, List.copyOf(entries)));
    return results;
  }
}
