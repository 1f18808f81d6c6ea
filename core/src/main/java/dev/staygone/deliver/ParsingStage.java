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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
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

  /** The records with {@code old} keys keep the chunks that 0.1.0 gave them. */
  Map<Cache.User, ContentProcessor.Result> parse(
      SourceLedger source, Map<Cache.User, Body.Document> documents, Set<Hash> old) {
    Map<Cache.User, ContentProcessor.Result> results = new ConcurrentHashMap<>();
    if (!old.isEmpty()) {
      results.putAll(asOld(source, documents, old));
    }
    Map<Hash, List<Cache.User>> costly = new LinkedHashMap<>();
    List<Cache.User> cheap = new ArrayList<>();
    documents.forEach(
        (user, document) -> {
          if (old.contains(user.key())) {
            return;
          }
          if (processor.isCostly(document)) {
            costly
                .computeIfAbsent(
                    source.cacheKeys().text(document, processor.method()),
                    hash -> new ArrayList<>())
                .add(user);
          } else {
            cheap.add(user);
          }
        });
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

  /** 0.1.0 cached the chunks of whatever it parsed, and cut the rest as plain text. */
  private Map<Cache.User, ContentProcessor.Result> asOld(
      SourceLedger source, Map<Cache.User, Body.Document> documents, Set<Hash> old) {
    Map<Cache.User, Hash> hashes = new HashMap<>();
    documents.forEach(
        (user, document) -> {
          if (old.contains(user.key())) {
            hashes.put(user, source.cacheKeys().oldText(document));
          }
        });
    Map<Hash, byte[]> cached = source.read(tx -> tx.cache().find(Set.copyOf(hashes.values())));
    Map<Cache.User, ContentProcessor.Result> results = new HashMap<>();
    List<Hash> upToDate = new ArrayList<>();
    hashes.forEach(
        (user, hash) -> {
          Body.Document document = requireNonNull(documents.get(user));
          byte[] known = cached.get(hash);
          if (known != null) {
            results.put(user, new ContentProcessor.Chunks(ContentCodec.decodeTexts(known)));
            return;
          }
          ContentProcessor.Result result = processor.processAsPlainText(document);
          if (result instanceof ContentProcessor.Chunks kept
              && !processor.isCostly(document)
              && processor.process(document) instanceof ContentProcessor.Chunks fresh) {
            if (kept.chunks().equals(fresh.chunks())) {
              upToDate.add(user.key());
              result = fresh;
            } else {
              // A title is not embedded, so it need not wait.
              result =
                  new ContentProcessor.Chunks(kept.chunks(), List.of(), List.of(), fresh.title());
            }
          } else if (result instanceof ContentProcessor.Unprocessable) {
            // 0.1.0 cannot have cut these bytes, so the vectors are an earlier revision's.
            upToDate.add(user.key());
            result = processor.process(document);
          }
          results.put(user, result);
        });
    if (!upToDate.isEmpty()) {
      source.update(tx -> tx.chunkHistory().forgetOld(upToDate));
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
                  : ContentProcessor.Chunks.ofFlattened(ContentCodec.decodeTexts(known));
          group.getValue().forEach(user -> results.put(user, result));
          if (result instanceof ContentProcessor.Chunks text) {
            byte[] body = known == null ? ContentCodec.encodeTexts(text.flattened()) : known;
            group
                .getValue()
                .forEach(user -> entries.add(new Cache.Entry(user, group.getKey(), body)));
          }
        });
    Map<Cache.User, Set<Hash>> current = new HashMap<>();
    users.forEach((hash, group) -> group.forEach(user -> current.put(user, Set.of(hash))));
    source.update(
        tx -> {
          tx.cache().put(Cache.Kind.TEXT, List.copyOf(entries));
          tx.cache().keepOnly(Cache.Kind.TEXT, current);
        });
    return results;
  }
}
