package dev.staygone.search;

import dev.staygone.audit.text.RecordText;
import dev.staygone.ledger.Cache;
import dev.staygone.ledger.ContentCodec;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.processing.ContentProcessor;
import dev.staygone.search.HitVerdict.Reason;
import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.RecordContent;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Compares hits with their record's text. An audit spares a row that may be derived text, since it
 * would destroy it. Such a hit is dropped here, since it may as well be a redacted paragraph.
 */
final class HitTexts {
  /** So many of a source's records are read to see whether it gives text at all. */
  private static final int SAMPLE = 20;

  private static final int MOST_FAILURES = 1000;

  private final ContentProcessor parser;

  /** A document that defeats the parser would otherwise hold up every query that finds it. */
  private final Map<Hash, ContentProcessor.Result> failures = new ConcurrentHashMap<>();

  private final int mostCharacters = (int) Math.min(Integer.MAX_VALUE, RecordText.mostCharacters());

  /** The characters that all requests together may have in memory. */
  private final Semaphore room = new Semaphore(mostCharacters);

  HitTexts(ContentProcessor parser) {
    this.parser = parser;
  }

  /** Returns a verdict for each chunk. The deadline is by {@link System#nanoTime}. */
  List<HitVerdict> compare(
      SourceLedger source, Cache.User record, List<String> chunks, long deadline) {
    List<HitVerdict> late = Collections.nCopies(chunks.size(), HitVerdict.drop(Reason.TIMED_OUT));
    if (isPast(deadline)) {
      return late;
    }
    long revision = record.revision();
    long size =
        source.read(tx -> tx.contents().sizes(List.of(revision)).getOrDefault(revision, 0L));
    int needed =
        (int)
            Math.min(
                mostCharacters, size + chunks.stream().mapToInt(String::length).max().orElse(0));
    if (!takeRoom(needed, deadline)) {
      return late;
    }
    try {
      RecordContent content =
          revision == 0
              ? RecordContent.EMPTY
              : source.read(tx -> tx.contents().load(List.of(revision))).get(revision);
      if (content == null) {
        // It was edited or erased a moment ago.
        return Collections.nCopies(chunks.size(), HitVerdict.drop(Reason.STALE));
      }
      if (content.body() instanceof Body.Text body && body.text().isBlank() && !givesText(source)) {
        return Collections.nCopies(chunks.size(), HitVerdict.UNCHECKED);
      }
      RecordText text = RecordText.of(content, new CachingParser(source, record));
      text.requireParser();
      List<HitVerdict> verdicts =
          chunks.stream()
              .map(
                  chunk ->
                      isPast(deadline) ? HitVerdict.drop(Reason.TIMED_OUT) : judge(text, chunk))
              .toList();
      if (verdicts.stream().allMatch(HitVerdict.KEPT::equals) || isPast(deadline)) {
        return verdicts;
      }
      List<String> own = ownChunks(source, record, content.body());
      return IntStream.range(0, chunks.size())
          .mapToObj(i -> beginsOneOf(own, chunks.get(i)) ? HitVerdict.KEPT : verdicts.get(i))
          .toList();
    } finally {
      room.release(needed);
    }
  }

  /**
   * A hit from one of our own sinks may lack markup or repeat a table's header, unlike any passage
   * of the record.
   */
  private List<String> ownChunks(SourceLedger source, Cache.User record, Body body) {
    try {
      return body instanceof Body.Document
              && parse(source, record, body) instanceof ContentProcessor.Chunks cut
          ? cut.chunks()
          : List.of();
    } catch (Problem parserOutage) {
      return List.of();
    }
  }

  /** A chunk that is too long for the model is split between words. */
  private static boolean beginsOneOf(List<String> chunks, String hit) {
    return chunks.stream()
        .anyMatch(
            chunk ->
                chunk.equals(hit)
                    || (chunk.startsWith(hit)
                        && Character.isWhitespace(chunk.charAt(hit.length()))));
  }

  private static HitVerdict judge(RecordText text, String chunk) {
    return switch (text.match(chunk)) {
      case CURRENT -> HitVerdict.KEPT;
      case STALE -> HitVerdict.drop(Reason.STALE);
      case UNSURE ->
          text.lacksPassageOf(chunk) ? HitVerdict.drop(Reason.UNMATCHED) : HitVerdict.UNCHECKED;
    };
  }

  /** In a source of bare IDs, a blank record is not one that was emptied. */
  private static boolean givesText(SourceLedger source) {
    return source.read(tx -> tx.contents().contentAfter(0, SAMPLE)).stream()
        .anyMatch(content -> content.hash() != null);
  }

  /** Parses one record's document through the cache. */
  private final class CachingParser implements ContentProcessor {
    private final SourceLedger source;
    private final Cache.User record;

    CachingParser(SourceLedger source, Cache.User record) {
      this.source = source;
      this.record = record;
    }

    @Override
    public Result process(Body body) {
      return parse(source, record, body);
    }

    @Override
    public Result processAsPlainText(Body.Document document) {
      return parser.processAsPlainText(document);
    }
  }

  /** Fills the cache too, since no delivery does where every sink is someone else's. */
  private ContentProcessor.Result parse(SourceLedger source, Cache.User record, Body body) {
    if (!(body instanceof Body.Document document) || !parser.isCostly(document)) {
      return parser.process(body);
    }
    Hash hash = source.cacheKeys().text(document, parser.method());
    Optional<List<String>> cached = source.read(tx -> tx.cache().texts(hash));
    if (cached.isPresent()) {
      return ContentProcessor.Chunks.ofFlattened(cached.get());
    }
    ContentProcessor.Result result =
        Objects.requireNonNullElseGet(failures.get(hash), () -> parser.process(document));
    if (result instanceof ContentProcessor.Chunks parsed) {
      Cache.Entry entry =
          new Cache.Entry(record, hash, ContentCodec.encodeTexts(parsed.flattened()));
      source.update(tx -> tx.cache().put(Cache.Kind.TEXT, List.of(entry)));
    } else if (failures.put(hash, result) == null && failures.size() > MOST_FAILURES) {
      failures.clear();
    }
    return result;
  }

  private boolean takeRoom(int characters, long deadline) {
    try {
      return room.tryAcquire(characters, deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static boolean isPast(long deadline) {
    return System.nanoTime() - deadline >= 0;
  }
}
