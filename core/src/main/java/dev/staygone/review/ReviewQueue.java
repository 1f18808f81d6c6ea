package dev.staygone.review;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Destination;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Mirrors;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists what waits for a person, by kind and then by source. */
public final class ReviewQueue {
  /** Fewer failures than this are retried without troubling anyone. */
  private static final int PERSISTENT = 3;

  private final Mirrors mirrors;
  private final List<Destination> destinations;

  public ReviewQueue(Mirrors mirrors, List<Destination> destinations) {
    this.mirrors = mirrors;
    this.destinations = destinations;
  }

  /** Reads lazily, from just after an item that need no longer exist. */
  public Stream<Item> items(Filter filter, @Nullable ReviewKey after) {
    List<Mirror> chosen = mirrors.oneOrAll(filter.source());
    Stream<Item> items = Stream.empty();
    boolean reached = after == null;
    for (ReviewKey.Kind kind : ReviewKey.Kind.values()) {
      for (Mirror mirror : mirrors.all()) {
        boolean resumes =
            after != null && after.kind() == kind && after.source().equals(mirror.name());
        reached |= resumes;
        if (reached
            && chosen.contains(mirror)
            && (filter.kind() == null || filter.kind() == kind)) {
          items = Stream.concat(items, items(mirror.ledger(), kind, resumes ? after : null));
        }
      }
    }
    return items.filter(filter::admits);
  }

  public Item find(ReviewKey key) {
    SourceLedger source = mirrors.named(key.source()).ledger();
    String name = source.name();
    return source
        .<Optional<Item>>read(
            tables ->
                switch (key.kind()) {
                  case HALT -> tables.halts().find(key.number()).map(halt -> Item.of(name, halt));
                  case PAUSE -> tables.state().pause().map(pause -> Item.of(name, pause));
                  case HOLD -> tables.holds().find(key.number()).map(hold -> Item.of(name, hold));
                  case UNKNOWN ->
                      tables.questions().find(List.of(key.recordKey())).values().stream()
                          .filter(open -> open.why() == Questions.Why.UNKNOWN)
                          .findFirst()
                          .map(open -> Item.of(name, open));
                  case DEAD_LETTER ->
                      asItems(
                              name,
                              tables,
                              destinations.stream()
                                  .flatMap(
                                      to ->
                                          tables
                                              .outbox()
                                              .find(to.id(), List.of(key.recordKey()))
                                              .values()
                                              .stream())
                                  .filter(letter -> letter.failure() != null)
                                  .toList())
                          .stream()
                          .findFirst();
                })
        .orElseThrow(
            () ->
                Problem.notFound(
                    "Nothing waits under "
                        + key
                        + ": it was decided, or something newer took its place.",
                    "See what waits now: staygone review list"));
  }

  private Stream<Item> items(SourceLedger source, ReviewKey.Kind kind, @Nullable ReviewKey after) {
    String name = source.name();
    return switch (kind) {
      case HALT ->
          source.read(tables -> tables.halts().all()).stream()
              .filter(halt -> after == null || halt.number() > after.number())
              .map(halt -> Item.of(name, halt));
      case PAUSE ->
          source.read(Tables::state).pause().filter(pause -> after == null).stream()
              .map(pause -> Item.of(name, pause));
      case HOLD ->
          Paged.<Holds.Hold, Long>items(
                  after == null ? 0 : after.number(),
                  from -> source.read(tables -> tables.holds().page(from, Paged.SIZE)),
                  Holds.Hold::number)
              .map(hold -> Item.of(name, hold));
      case UNKNOWN ->
          Paged.<Questions.Open, Hash>items(
                  after == null ? Hash.ZERO : after.recordKey(),
                  from ->
                      source.read(
                          tables ->
                              tables.questions().page(Questions.Why.UNKNOWN, from, Paged.SIZE)),
                  open -> open.question().key())
              .filter(open -> open.attempts() >= PERSISTENT)
              .map(open -> Item.of(name, open));
      case DEAD_LETTER ->
          Paged.<Item, Hash>items(
              after == null ? Hash.ZERO : after.recordKey(),
              from -> source.read(tables -> asItems(name, tables, deadLetters(tables, from))),
              item -> item.key().recordKey());
    };
  }

  /** Each record once, however many sinks lack it. */
  private List<Outbox.Item> deadLetters(Tables tables, Hash after) {
    Map<Hash, Outbox.Item> letters = new TreeMap<>();
    destinations.forEach(
        to ->
            tables
                .outbox()
                .deadLetters(to.id(), after, Paged.SIZE)
                .forEach(letter -> letters.putIfAbsent(letter.key(), letter)));
    return letters.values().stream().limit(Paged.SIZE).toList();
  }

  private static List<Item> asItems(String source, Tables tables, List<Outbox.Item> letters) {
    Map<Hash, LedgerRecord> records =
        tables.records().find(letters.stream().map(Outbox.Item::key).toList());
    return letters.stream()
        .map(letter -> Item.of(source, requireNonNull(records.get(letter.key())), letter))
        .toList();
  }
}
