package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/** One source's part of the ledger. */
public final class SourceLedger {
  private static final int SLOT_BITS = 48;

  private final Ledger ledger;
  private final Catalog.Entry entry;
  private final Policy policy;
  private final SipHash ids;
  private final SipHash contents;
  private final CacheKeys cacheKeys;
  private final SipHash decisions;

  SourceLedger(Ledger ledger, Catalog.Entry entry, Policy policy) {
    this.ledger = ledger;
    this.entry = entry;
    this.policy = policy;
    this.ids = ledger.hasher("id/" + entry.name());
    this.contents = ledger.hasher("content");
    this.cacheKeys = new CacheKeys(ledger, entry.name());
    this.decisions = ledger.hasher("decision/" + entry.name());
  }

  SourceLedger with(Policy other) {
    return new SourceLedger(ledger, entry, other);
  }

  public Ledger ledger() {
    return ledger;
  }

  public int id() {
    return entry.id();
  }

  public String name() {
    return entry.name();
  }

  public boolean isPulled() {
    return entry.pulled();
  }

  public Instant addedAt() {
    return entry.addedAt();
  }

  public Policy policy() {
    return policy;
  }

  public CacheKeys cacheKeys() {
    return cacheKeys;
  }

  public Hash keyOf(String id) {
    return keyOf(id.getBytes(UTF_8));
  }

  public Hash keyOf(byte[] utf8) {
    return ids.hash(utf8);
  }

  /** Encodes and hashes a picture, which is work to do before a transaction begins. */
  public Sealed seal(Picture picture, Readers readers) {
    return seal(PictureCodec.encode(picture), readers);
  }

  public Sealed seal(byte[] body, Readers readers) {
    Hash digest = contents.hash(body);
    byte[] who = PictureCodec.encode(readers);
    if (who != null) {
      digest = extend(digest, who);
    }
    return new Sealed(body, readers, digest);
  }

  /** A write that names another parent has other content. */
  Sealed under(Hash parent, Sealed picture) {
    return new Sealed(picture.body(), picture.readers(), extend(picture.digest(), parent.bytes()));
  }

  private Hash extend(Hash digest, byte[] more) {
    return contents.hash(
        ByteBuffer.allocate(Hash.BYTES + more.length).put(digest.bytes()).put(more).array());
  }

  public <T> T read(Function<Tables, T> work) {
    return ledger.read(shared -> work.apply(new Tables(shared.sql, this)));
  }

  /** Runs work under the source's lock, which also covers IDs that have no row yet. */
  public <T> T write(Function<Transaction, T> work) {
    AtomicBoolean moved = new AtomicBoolean();
    T result =
        ledger.write(
            shared ->
                writeWithin(
                    shared.sql,
                    tx -> {
                      T done = work.apply(tx);
                      moved.set(tx.transitions.moved());
                      return done;
                    }));
    if (moved.get()) {
      ledger.copyToJournal(this);
    }
    return result;
  }

  public void update(Consumer<Transaction> work) {
    write(
        transaction -> {
          work.accept(transaction);
          return true;
        });
  }

  <T> T writeWithin(Sql sql, Function<Transaction, T> work) {
    Transaction transaction = new Transaction(sql, this);
    T result = work.apply(transaction);
    transaction.finish();
    return result;
  }

  SipHash decisionHasher() {
    return decisions;
  }

  long slot(long number) {
    return ((long) id() << SLOT_BITS) + number;
  }

  long lastSlot() {
    return slot((1L << SLOT_BITS) - 1);
  }

  long numberIn(long slot) {
    return slot - slot(0);
  }
}
