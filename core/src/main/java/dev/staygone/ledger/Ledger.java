package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.time.Clock;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The one record of what is live and what is deleted. */
public final class Ledger implements AutoCloseable {
  /** The lock under which a ledger is migrated, created or copied. */
  static final String SET_UP = "setup";

  private final Database database;
  private final Clock clock;
  private final HashKey key;
  private final String id;
  private final boolean copy;
  private volatile @Nullable Journal journal;
  private volatile Consumer<List<String>> replays = sources -> {};

  private Ledger(Database database, Clock clock, HashKey key, String id, boolean copy) {
    this.copy = copy;
    this.database = database;
    this.clock = clock;
    this.key = key;
    this.id = id;
  }

  /**
   * Opens a ledger, which then owns the database. A new one gets its schema and its hash key.
   *
   * @param random must be secure outside tests, since the hash key comes from it
   */
  public static Ledger open(Database database, Path keyFile, Clock clock, RandomGenerator random) {
    try {
      return database.locks().holding(SET_UP, () -> setUp(database, keyFile, clock, random));
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** The same, for a reader that must never create one by a wrong URL. */
  public static Ledger openExisting(Database database, Path keyFile, Clock clock) {
    try {
      if (!Migrations.isSetUp(database)) {
        throw Problem.notFound(
            "That database holds no ledger.", "Check the URL, and run: staygone sync");
      }
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
    return open(database, keyFile, clock, new SecureRandom());
  }

  private static Ledger setUp(
      Database database, Path keyFile, Clock clock, RandomGenerator random) {
    Migrations.apply(database);
    Optional<Catalog.Identity> known =
        database.read(within(database, shared -> shared.catalog().identity()));
    if (known.isPresent()) {
      known.get().requireInUse();
      HashKey key = HashKey.read(keyFile);
      if (!key.check().equals(known.get().keyCheck())) {
        throw HashKey.refusal(keyFile, "belongs to another ledger");
      }
      return new Ledger(database, clock, key, known.get().id(), false);
    }
    HashKey key = HashKey.readOrCreate(keyFile, random);
    var identity =
        new Catalog.Identity(
            HexFormat.of().toHexDigits(random.nextLong()), key.check(), null, null);
    database.write(within(database, shared -> shared.catalog().create(identity)));
    return new Ledger(database, clock, key, identity.id(), false);
  }

  /** Opens a backup or a ledger that was left behind, and brings its schema up to date. */
  Ledger openCopy(Path file) {
    Database other = new SqliteDatabase(file);
    try {
      Migrations.apply(other);
      return new Ledger(other, clock, key, id, true);
    } catch (RuntimeException e) {
      other.close();
      throw e;
    }
  }

  Hash keyCheck() {
    return key.check();
  }

  /** Tells this ledger from any other, in sinks and pages. */
  public String id() {
    return id;
  }

  /** The present, as precisely as the ledger stores it. */
  public Instant now() {
    return Instant.ofEpochMilli(clock.millis());
  }

  /**
   * Replays the journal if the ledger is behind it, and keeps it from here on. The ledger then owns
   * the home.
   *
   * @return the sources that were behind, whose sinks are now due for an audit
   */
  public List<String> keepJournal(JournalHome home) {
    Journal kept = new Journal(this, home);
    try {
      List<String> behind = kept.recover();
      journal = kept;
      return behind;
    } catch (RuntimeException e) {
      home.close();
      throw e;
    }
  }

  Journal.Mark journalMark(SourceLedger source) {
    Journal kept = journal;
    return kept == null ? Journal.Mark.NONE : kept.mark(source);
  }

  /** For a ledger that went back in time under this process. */
  void replayJournal() {
    Optional.ofNullable(journal)
        .map(Journal::recover)
        .filter(behind -> !behind.isEmpty())
        .ifPresent(replays);
  }

  /**
   * The listener hears which sources were behind, each time that happens while the ledger is open.
   */
  public void onReplay(Consumer<List<String>> listener) {
    replays = listener;
  }

  /** Call it after a store was added, first claimed or retired. */
  public void copyStoresToJournal() {
    Optional.ofNullable(journal).ifPresent(Journal::copyStores);
  }

  Optional<BackupJournal> backupJournal() {
    return Optional.ofNullable(journal).map(Journal::backups);
  }

  void copyNamesToJournal() {
    Optional.ofNullable(journal).ifPresent(Journal::copyNames);
  }

  void copyToJournal(SourceLedger source) {
    Journal kept = journal;
    if (kept != null) {
      kept.copy(source);
    }
  }

  public Storage storage() {
    return new Storage(database);
  }

  public Locks locks() {
    return database.locks();
  }

  /**
   * Returns a pulled source's part of the ledger, for a process that fetches with these settings.
   */
  public SourceLedger source(String name, Policy policy, Source.Identity identity) {
    Catalog.Entry entry = entry(name, true);
    Hash location = locationKey(identity);
    Hash settings = hasher("settings").hash((location + identity.mapping()).getBytes(UTF_8));
    SourceLedger source = new SourceLedger(this, entry, policy, settings);
    if (source.read(
        tables ->
            tables.state().settings == null
                || !tables
                    .catalog()
                    .sourcesAt(location, namingKey(identity))
                    .contains(entry.id()))) {
      source.update(
          tx -> {
            tx.catalog().addLocation(entry.id(), location, namingKey(identity));
            tx.state().settings = requireNonNullElse(tx.state().settings, settings);
          });
      copyNamesToJournal();
    }
    return source;
  }

  /** All that the ledger keeps of what a sink points at. */
  public Hash storeKey(String identity) {
    return hasher("store").hash(identity.getBytes(UTF_8));
  }

  Hash namingKey(Source.Identity identity) {
    return hasher("naming").hash(identity.naming().getBytes(UTF_8));
  }

  Hash locationKey(Source.Identity identity) {
    return hasher("location").hash(identity.location().getBytes(UTF_8));
  }

  /** Returns a source's part of the ledger, and makes one for a source that is new. */
  public SourceLedger source(String name, boolean pulled, Policy policy) {
    Catalog.Entry entry = entry(name, pulled);
    if (!pulled && !policy.gateRules().equals(entry.gateRules())) {
      write(shared -> shared.catalog().keepGateRules(entry, policy));
    }
    return new SourceLedger(this, entry, policy);
  }

  Catalog.Entry entry(String name, boolean pulled) {
    Catalog.Entry entry =
        read(shared -> shared.catalog().source(name))
            .orElseGet(() -> write(shared -> shared.catalog().addSource(name, pulled, now())));
    if (entry.pulled() != pulled) {
      throw Problem.badInput(
          "Source '%s' is %s in the ledger, and its generations cannot be compared with those of a %s one."
              .formatted(name, pulled ? "pushed" : "pulled", pulled ? "pulled" : "pushed"),
          "Give the new source another name, or change its type back.");
    }
    return entry;
  }

  /** Every source that was ever used, for work that needs no policy, such as delivery. */
  public List<SourceLedger> sources() {
    return read(shared -> shared.catalog().sources()).stream()
        .map(entry -> new SourceLedger(this, entry, Policy.DEFAULT))
        .toList();
  }

  public <T> T read(Function<SharedTables, T> work) {
    return database.read(within(database, unlessMoved(work)));
  }

  public <T> T write(Function<SharedTables, T> work) {
    return database.write(within(database, unlessMoved(work)));
  }

  /** A SQLite ledger can be moved while this process has it open. */
  private <T> Function<SharedTables, T> unlessMoved(Function<SharedTables, T> work) {
    return shared -> {
      if (database.dialect() == Dialect.SQLITE && !copy) {
        shared.catalog().identity().orElseThrow().requireInUse();
      }
      return work.apply(shared);
    };
  }

  SipHash hasher(String purpose) {
    return key.hasher(purpose);
  }

  static <T> Function<Connection, T> within(Database database, Function<SharedTables, T> work) {
    return connection -> {
      // Every job passes here between its short steps, so this is where it can be stopped.
      if (Thread.currentThread().isInterrupted()) {
        throw Problem.interrupted();
      }
      try (Sql sql = new Sql(connection, database.dialect())) {
        return work.apply(new SharedTables(sql));
      }
    };
  }

  @Override
  public void close() {
    database.close();
    Optional.ofNullable(journal).ifPresent(Journal::close);
  }
}
