package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Problem;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps deletions, restores, recreations and erasures apart from the ledger. Each commits to a
 * table first and is copied from there, so no crash loses one and any machine can keep a journal.
 */
final class Journal {
  private final Ledger ledger;
  private final JournalHome home;
  private final String suffix;

  Journal(Ledger ledger, JournalHome home) {
    this.ledger = ledger;
    this.home = home;
    // Keys mean nothing under another hash key, so each has files of its own.
    this.suffix =
        "." + ledger.hasher("journal").hash(new byte[0]).toString().substring(0, 8) + ".journal";
  }

  /**
   * Replays whatever the ledger lacks, and returns the names of the sources that lacked something.
   */
  List<String> recover() {
    Map<String, SourceLedger> known =
        ledger.sources().stream().collect(Collectors.toMap(SourceLedger::name, source -> source));
    Set<String> names = new TreeSet<>(known.keySet());
    home.names().stream()
        .filter(name -> name.endsWith(suffix))
        .forEach(
            name ->
                names.add(
                    URLDecoder.decode(name.substring(0, name.length() - suffix.length()), UTF_8)));
    return names.stream()
        .filter(name -> withFile(name, file -> recover(name, known.get(name), file)))
        .toList();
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
    JournalReplay.run(source, file, head.counter());
    catchUp(source, file);
    return true;
  }

  /** Call it after each commit that changed a record, and before that change can be reported. */
  void copy(SourceLedger source) {
    if (!withFile(source.name(), file -> catchUp(source, file))) {
      throw Problem.failed(
          "The ledger is behind its journal, so it was restored while in use.",
          "Stop everything that uses it, then run: staygone status");
    }
  }

  /** Returns false, and writes nothing, if it is the ledger that is behind. */
  private static boolean catchUp(SourceLedger source, JournalFile file) {
    JournalFile.Head head = file.head();
    JournalEntry last = file.last();
    long counter =
        source.read(tables -> last == null || last.isIn(tables) ? tables.state().counter() : -1);
    if (counter < (head == null ? 0 : head.counter())) {
      return false;
    }
    if (head == null || head.counter() != counter) {
      file.setHead(new JournalFile.Head(source.isPulled(), counter));
    }
    for (List<JournalEntry> page :
        Paged.<JournalEntry, Long>pages(
            last == null ? 0 : last.number(),
            after -> source.read(tables -> JournalEntry.after(tables, after, 20_000)),
            JournalEntry::number)) {
      file.append(page);
    }
    return true;
  }

  private boolean withFile(String source, Predicate<JournalFile> work) {
    return home.with(
        URLEncoder.encode(source, UTF_8) + suffix, lines -> work.test(new JournalFile(lines)));
  }

  void close() {
    home.close();
  }
}
