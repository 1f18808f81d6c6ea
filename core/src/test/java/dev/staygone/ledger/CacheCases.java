package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.spi.Body;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Readers;
import dev.staygone.spi.RecordContent;
import dev.staygone.spi.VectorSpace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the cache keeps, and when it lets go. */
abstract class CacheCases {
  private static final Duration WEEK = Duration.ofDays(7);
  private static final VectorSpace SPACE = new VectorSpace("model", 1);

  private final SharedLedger ledger;
  private final PushedSourceDriver shop;

  CacheCases(SharedLedger ledger) {
    this.ledger = ledger;
    shop =
        new PushedSourceDriver(
            ledger,
            new SourcePolicy(Duration.ofDays(30), WEEK, false, SourcePolicy.DEFAULT.stop()));
  }

  @Test
  void aDocumentIsStoredOnceAndGoesWithItsLastUser() {
    shop.batch(
        IntStream.range(0, 60)
            .mapToObj(i -> i < 2 ? document("d" + i, 1, "same") : shop.write("t" + i, 1))
            .toArray(PushedChange[]::new));
    assertThat(entries()).isOne();
    long revision = shop.view.record("d0").revision();
    assertThat(
            shop.source.<Long>read(
                transaction -> transaction.contents().sizes(List.of(revision)).get(revision)))
        .isGreaterThan(8000);

    shop.send(shop.write("d0", 2));
    assertThat(bytesOf("d1")).isEqualTo(file("same").bytes());

    shop.batch(document("d1", 2, "passing"), document("d1", 3, "other"));
    assertThat(bytesOf("d1")).isEqualTo(file("other").bytes());
    assertThat(entries()).isOne();

    shop.send(shop.write("d1", 4));
    assertThat(entries()).isZero();
  }

  @Test
  void parsedTextOutlivesAChangeOfReadersButNotAnEdit() {
    fill("a", "first");
    Hash text = shop.source.cacheKeys().text(file("first"), "a method");

    shop.send(document("a", 2, "first", Readers.only("ann")));
    assertThat(has(text)).isTrue();

    shop.send(document("a", 3, "second"));
    assertThat(has(text)).isFalse();
    assertThat(has(vector("first"))).as("kept for the new revision's unchanged chunks").isTrue();
  }

  @Test
  void aDeletedRecordKeepsItsEntriesUntilThePurge() {
    fill("a", "own");
    fill("b", "shared");
    fill("c", "shared");
    shop.batch(shop.delete("a", 9), shop.delete("b", 9));
    assertThat(entries()).isEqualTo(6);

    shop.purgeThrough(Duration.ofDays(31));

    assertThat(entries()).isEqualTo(3);
    assertThat(has(vector("shared"))).isTrue();
    assertThat(bytesOf("c")).isEqualTo(file("shared").bytes());
  }

  @Test
  void entriesGoWithARemovedWitness() {
    fill("a", "own");
    shop.send(shop.delete("a", 9));
    shop.view.acknowledge(shop.view.urgent());
    ledger.pass(WEEK);

    WitnessRemoval.approve(
        shop.source,
        requireNonNull(WitnessRemoval.preview(shop.source, null).token()),
        SharedLedger.ON_CALL);

    assertThat(entries()).isZero();
    assertThat(count("staygone_cache_use")).isZero();
  }

  @Test
  void aLateWriteForAnEditedPurgedOrErasedRecordChangesNothing() {
    shop.batch(shop.write("edited", 1), shop.write("purged", 1), shop.write("erased", 1));
    List<Cache.User> late = List.of(user("edited"), user("purged"), user("erased"));
    shop.batch(shop.write("edited", 2), shop.delete("purged", 2));
    put(Cache.Kind.VECTOR, user("edited"), vector("current"));
    shop.view.markErased("erased");
    shop.purgeThrough(Duration.ofDays(31));

    late.forEach(user -> put(Cache.Kind.VECTOR, user, vector("late")));
    shop.source.update(tx -> tx.cache().keepOnly(Cache.Kind.VECTOR, Map.of(late.get(0), Set.of())));

    assertThat(has(vector("late"))).isFalse();
    assertThat(has(vector("current"))).isTrue();
  }

  @Test
  void releaseTakesAllThatOnlyOneRecordUses() {
    fill("a", "own");
    fill("b", "theirs");
    put(Cache.Kind.VECTOR, user("a"), vector("theirs"));

    shop.source.update(tx -> tx.cache().release(List.of(shop.source.keyOf("a"))));

    assertThat(entries()).isEqualTo(3);
    assertThat(count("staygone_cache_use")).isEqualTo(3);
    assertThat(has(vector("theirs"))).isTrue();
  }

  /** Writes a document with one entry of each kind. */
  private void fill(String id, String word) {
    shop.send(document(id, 1, word));
    put(Cache.Kind.TEXT, user(id), shop.source.cacheKeys().text(file(word), "a method"));
    put(Cache.Kind.VECTOR, user(id), vector(word));
  }

  private void put(Cache.Kind kind, Cache.User user, Hash hash) {
    shop.source.update(
        tx -> tx.cache().put(kind, List.of(new Cache.Entry(user, hash, new byte[4]))));
  }

  private Hash vector(String text) {
    return shop.source.cacheKeys().vector(SPACE, text);
  }

  private Cache.User user(String id) {
    return new Cache.User(shop.source.keyOf(id), shop.view.record(id).revision());
  }

  private boolean has(Hash hash) {
    return shop.source
        .read(transaction -> transaction.cache().find(List.of(hash)))
        .containsKey(hash);
  }

  private long entries() {
    return count("staygone_cache");
  }

  private long count(String table) {
    return ledger.place.number(
        "select count(*) from " + table + " where source = " + shop.source.id());
  }

  private byte[] bytesOf(String id) {
    LedgerRecord record = shop.view.record(id);
    return ((Body.Document)
            shop.source.read(transaction -> transaction.contents().of(record)).body())
        .bytes();
  }

  private static Body.Document file(String word) {
    return new Body.Document("file.html", word.repeat(2000).getBytes(UTF_8));
  }

  private PushedChange document(String id, long generation, String word) {
    return document(id, generation, word, Readers.EVERYONE);
  }

  private PushedChange document(String id, long generation, String word, Readers readers) {
    return new PushedChange.Write(
        id,
        generation,
        shop.source.encode(new RecordContent(id, file(word), Map.of()), readers),
        false,
        null);
  }
}
