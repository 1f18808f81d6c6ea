package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Picture;
import dev.staygone.spi.Readers;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One source's part of the ledger. */
public final class SourceLedger {
  private static final int SLOT_BITS = 48;

  private final Ledger ledger;
  private final Catalog.Entry entry;
  private final Policy policy;
  private final @Nullable Hash settings;
  private final SipHash ids;
  private final SipHash contents;
  private final CacheKeys cacheKeys;
  private final SipHash decisions;

  SourceLedger(Ledger ledger, Catalog.Entry entry, Policy policy) {
    this(ledger, entry, policy, null);
  }

  /** The settings are null for a pushed source, and for work that has no config. */
  SourceLedger(Ledger ledger, Catalog.Entry entry, Policy policy, @Nullable Hash settings) {
    this.settings = settings;
    this.ledger = ledger;
    this.entry = entry;
    this.policy = policy;
    this.ids = ledger.hasher("id/" + entry.keyName());
    this.contents = ledger.hasher("content");
    this.cacheKeys = new CacheKeys(ledger, entry.keyName());
    this.decisions = ledger.hasher("decision/" + entry.keyName());
  }

  SourceLedger with(Policy other) {
    return new SourceLedger(ledger, entry, other, settings);
  }

  /** For a source that has left the config, and so has no policy but the one that it last had. */
  public SourceLedger asLastConfigured() {
    return with(
        new Policy(
            read(tables -> tables.windows().purgeAfter()).orElse(policy.purgeAfter()),
            null,
            policy.cascade(),
            policy.stop()));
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

  /** Every name that it has had. A store may hold its records under any of them. */
  public List<String> names() {
    return entry.names();
  }

  /** Its first name, which its keys and its journal keep for good. */
  String keyName() {
    return entry.keyName();
  }

  @Nullable Hash settings() {
    return settings;
  }

  /** Whether a config has ever named it. One that only the library writes to has no window. */
  public boolean wasConfigured() {
    return entry.pulled() || entry.gateRules() != null;
  }

  public boolean isPulled() {
    return entry.pulled();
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

  /**
   * Runs work on a ledger that has not gone back in time, and holds no time that is still to come.
   */
  public <T> T read(Function<Tables, T> work) {
    return notBehind(
        mark -> {
          Optional<Supplier<T>> done =
              readAsItIs(
                  tables -> {
                    mark.require(tables);
                    if (tables.state().isAheadOf(ledger.now())) {
                      return Optional.empty();
                    }
                    T result = work.apply(tables);
                    return Optional.of(() -> result);
                  });
          return done.isPresent() ? done.get().get() : write(work::apply);
        });
  }

  <T> T readAsItIs(Function<Tables, T> work) {
    return ledger.read(shared -> work.apply(new Tables(shared.sql, this)));
  }

  /** The same under the source's lock, which also covers IDs that have no row yet. */
  public <T> T write(Function<Transaction, T> work) {
    AtomicBoolean moved = new AtomicBoolean();
    T result =
        notBehind(
            mark ->
                ledger.write(
                    shared ->
                        writeWithin(
                            shared.sql,
                            tx -> {
                              mark.require(tx);
                              followClock(tx);
                              T done = work.apply(tx);
                              moved.set(tx.transitions.moved());
                              return done;
                            })));
    if (moved.get()) {
      ledger.copyToJournal(this);
    }
    return result;
  }

  /** The mark is read before the transaction begins, so a sound ledger is never behind it. */
  private <T> T notBehind(Function<Journal.Mark, T> transaction) {
    try {
      return transaction.apply(ledger.journalMark(this));
    } catch (LedgerBehind behind) {
      ledger.replayJournal();
    }
    try {
      return transaction.apply(ledger.journalMark(this));
    } catch (LedgerBehind behind) {
      throw behind.asProblem();
    }
  }

  private static void followClock(Transaction tx) {
    SourceState state = tx.state();
    if (state.isAheadOf(tx.now())) {
      ClockRepair.run(tx);
    }
    state.seenAt = Collections.max(List.of(state.seenAt, tx.now()));
  }

  /**
   * Stores the present now and then, since a step back shows only against a time that was stored.
   */
  public void noteTime() {
    SourceState state = read(Tables::state);
    if (ledger.now().isAfter(state.seenAt.plus(state.clockTolerance))) {
      update(tx -> {});
    }
  }

  /** Keeps the config's subject field in the ledger, for work that has no config. */
  public void noteSubjectField() {
    if (!Objects.equals(read(Tables::state).subjectField, policy.subjectField())) {
      update(tx -> tx.state().subjectField = policy.subjectField());
    }
  }

  /** Copies what the library has deleted, since an application's transaction cannot. */
  public void completeJournal() {
    if (read(ledger.journalMark(this)::lacksEntriesOf)) {
      ledger.copyToJournal(this);
    }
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
