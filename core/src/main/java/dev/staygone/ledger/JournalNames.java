package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.spi.Hash;
import dev.staygone.storage.journal.JournalLine;
import dev.staygone.storage.journal.JournalStorage;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stores each source's later names, and the keyed hashes of its locations, beside its journal.
 * Without them, a backup from before a rename or a move would treat the source as new, and lose its
 * deletions and erasures.
 */
final class JournalNames {
  private final Ledger ledger;
  private final JournalStorage storage;
  private final String suffix;

  JournalNames(Ledger ledger, JournalStorage storage, String suffix) {
    this.ledger = ledger;
    this.storage = storage;
    this.suffix = suffix;
  }

  /** Copies names both ways, so that the ledger and the journal each have all of them. */
  void exchange() {
    List<SourceLedger> sources = ledger.sources();
    Set<String> kept = Set.copyOf(storage.names());
    for (SourceLedger source : sources) {
      String prefix = URLEncoder.encode(source.keyName(), UTF_8) + "=";
      kept.stream()
          .filter(file -> file.startsWith(prefix) && file.endsWith(suffix))
          .map(
              file ->
                  URLDecoder.decode(
                      file.substring(prefix.length(), file.length() - suffix.length()), UTF_8))
          .filter(name -> sources.stream().noneMatch(one -> one.names().contains(name)))
          .forEach(name -> ledger.write(shared -> shared.catalog().addName(source.id(), name)));
      source.names().stream()
          .skip(1)
          .map(name -> prefix + URLEncoder.encode(name, UTF_8) + suffix)
          .filter(file -> !kept.contains(file))
          .forEach(this::create);
      exchangeLocations(source, kept);
    }
  }

  private void exchangeLocations(SourceLedger source, Set<String> kept) {
    String prefix = URLEncoder.encode(source.keyName(), UTF_8) + "@";
    List<Map.Entry<Hash, Hash>> known =
        ledger.read(shared -> shared.catalog().locationsOf(source.id()));
    Pattern form =
        Pattern.compile(
            Pattern.quote(prefix) + "([0-9a-f]{32})-([0-9a-f]{32})" + Pattern.quote(suffix));
    for (String file : new TreeSet<>(kept)) {
      Matcher parts = form.matcher(file);
      if (parts.matches()) {
        Hash location = Hash.parse(parts.group(1)).orElseThrow();
        Hash naming = Hash.parse(parts.group(2)).orElseThrow();
        if (known.stream().noneMatch(one -> one.getKey().equals(location))) {
          ledger.write(shared -> shared.catalog().addLocation(source.id(), location, naming));
        }
      }
    }
    known.stream()
        .map(one -> prefix + one.getKey() + "-" + one.getValue() + suffix)
        .filter(file -> !kept.contains(file))
        .forEach(this::create);
  }

  /**
   * All the information is in the name. The blank line is there because a journal table stores no
   * empty journal.
   */
  private void create(String file) {
    storage.with(
        file,
        lines -> {
          lines.write(0, List.of(" ".repeat(JournalLine.WIDTH - 1) + "\n"));
          lines.makeDurable();
          return file;
        });
  }
}
