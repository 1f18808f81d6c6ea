package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Problem;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps deletions, narrowings of readers, restores, recreations and erasures apart from the ledger.
 * Each commits to a table first and is copied from there, so no crash loses one and any machine can
 * keep a journal.
 */
final class Journal {
  private final Ledger ledger;
  private final JournalHome home;
  private final String suffix;
  private final JournalNames laterNames;
  private final JournalStores stores;
  private final BackupJournal backups;
  private final Map<String, Cached> marks = new ConcurrentHashMap<>();

  /** How far a source's journal has come. */
  record Mark(long counter, @Nullable JournalEntry last) {
    static final Mark NONE = new Mark(0, null);

    /** The counter alone could have been drawn past the mark again, by the library. */
    boolean isReachedBy(Tables tables) {
      return tables.state().counter() >= counter && (last == null || last.isIn(tables));
    }

    boolean lacksEntriesOf(Tables tables) {
      return !JournalEntry.after(tables, last == null ? 0 : last.number(), 1).isEmpty();
    }

    void require(Tables tables) {
      if (!isReachedBy(tables)) {
        throw new LedgerBehind(tables.source);
      }
    }

    static Mark of(JournalFile file) {
      JournalFile.Head head = file.head();
      return new Mark(head == null ? 0 : head.counter(), file.last());
    }
  }

  private record Cached(Mark mark, long nanos) {}

  Journal(Ledger ledger, JournalHome home) {
    this.ledger = ledger;
    this.home = home;
    // Keys mean nothing under another hash key, so each has files of its own.
    String ofKey = "." + ledger.hasher("journal").hash(new byte[0]).toString().substring(0, 8);
    this.suffix = ofKey + ".journal";
    this.laterNames = new JournalNames(ledger, home, ofKey + ".name");
    this.stores = new JournalStores(ledger, home, "stores" + ofKey + ".list");
    this.backups = new BackupJournal(home, "registry" + ofKey + ".backups");
  }

  /**
   * Replays whatever the ledger lacks, and returns the names of the sources that lacked something.
   */
  List<String> recover() {
    marks.clear();
    Map<String, SourceLedger> known =
        ledger.sources().stream()
            .collect(Collectors.toMap(SourceLedger::keyName, source -> source));
    Set<String> names = new TreeSet<>(known.keySet());
    home.names().stream()
        .filter(name -> name.endsWith(suffix))
        .forEach(
            name ->
                names.add(
                    URLDecoder.decode(name.substring(0, name.length() - suffix.length()), UTF_8)));
    List<String> behind =
        names.stream()
            .filter(name -> withFile(name, file -> recover(name, known.get(name), file)))
            .toList();
    laterNames.exchange();
    BackupErasure.openOwed(ledger, this::copy);
    return behind;
  }

  BackupJournal backups() {
    return backups;
  }

  void copyStores() {
    if (stores.copy()) {
      // A ledger that lacks the new store is then behind each source's journal.
      for (SourceLedger source : ledger.sources()) {
        source.update(Transaction::draw);
        copy(source);
      }
    }
  }

  void copyNames() {
    laterNames.exchange();
  }

  private boolean recover(String name, @Nullable SourceLedger known, JournalFile file) {
    JournalFile.Head head = file.head();
    if (head == null) {
      return known != null && !catchUp(known, file);
    }
    SourceLedger source =
        known != null
            ? known
            : new SourceLedger(ledger, ledger.entry(name, head.pulled()), Policy.DEFAULT);
    if (catchUp(source, file)) {
      return false;
    }
    stores.replay();
    JournalReplay.run(source, file, head);
    catchUp(source, file);
    return true;
  }

  /** Waits for no writer of the journal, since every read of the ledger comes here first. */
  Mark mark(SourceLedger source) {
    Cached cached = marks.get(source.keyName());
    if (cached != null && System.nanoTime() - cached.nanos() < home.peekEvery().toNanos()) {
      return cached.mark();
    }
    Function<JournalHome.Lines, Mark> read = lines -> Mark.of(new JournalFile(lines));
    String name = fileName(source.keyName());
    Mark mark;
    try {
      mark = home.peek(name, read).orElse(Mark.NONE);
    } catch (Problem halfWritten) {
      mark = home.with(name, read);
    }
    marks.put(source.keyName(), new Cached(mark, System.nanoTime()));
    return mark;
  }

  /** Call it after each commit that changed a record, and before that change can be reported. */
  void copy(SourceLedger source) {
    boolean copied = withFile(source.keyName(), file -> catchUp(source, file));
    marks.remove(source.keyName());
    if (!copied) {
      throw Problem.failed(
          "The ledger was restored while this change was being made, so it may be lost.",
          "Make the change again.");
    }
  }

  /** Returns false, and writes nothing, if it is the ledger that is behind. */
  private static boolean catchUp(SourceLedger source, JournalFile file) {
    JournalFile.Head head = file.head();
    Mark mark = Mark.of(file);
    JournalEntry last = mark.last();
    Optional<JournalFile.Head> reached =
        source.readAsItIs(
            tables ->
                mark.isReachedBy(tables)
                    ? Optional.of(
                        new JournalFile.Head(
                            source.isPulled(),
                            tables.state().counter(),
                            source.isPulled() ? tables.exports().lastRead().orElse(null) : null))
                    : Optional.empty());
    if (reached.isEmpty()) {
      return false;
    }
    if (!reached.get().equals(head)) {
      file.setHead(reached.get());
    }
    for (List<JournalEntry> page :
        Paged.<JournalEntry, Long>pages(
            last == null ? 0 : last.number(),
            after -> source.readAsItIs(tables -> JournalEntry.after(tables, after, 20_000)),
            JournalEntry::number)) {
      file.append(page);
    }
    return true;
  }

  private boolean withFile(String source, Predicate<JournalFile> work) {
    return home.with(fileName(source), lines -> work.test(new JournalFile(lines)));
  }

  private String fileName(String source) {
    return URLEncoder.encode(source, UTF_8) + suffix;
  }

  void close() {
    home.close();
  }
}
