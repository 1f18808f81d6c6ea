package dev.staygone.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Set;

/**
 * Keeps each source's later names beside its journal. A ledger from before a rename would otherwise
 * take the renamed source for a new one, and its deletions and erasures for someone else's.
 */
final class JournalNames {
  private final Ledger ledger;
  private final JournalHome home;
  private final String suffix;

  JournalNames(Ledger ledger, JournalHome home, String suffix) {
    this.ledger = ledger;
    this.home = home;
    this.suffix = suffix;
  }

  /**
   * Gives the ledger the names that only the journal has, and the journal those that only the
   * ledger has.
   */
  void exchange() {
    List<SourceLedger> sources = ledger.sources();
    Set<String> kept = Set.copyOf(home.names());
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
    }
  }

  /** Its name says everything, but a table keeps only journals that have a line. */
  private void create(String file) {
    home.with(
        file,
        lines -> {
          lines.write(0, List.of(" ".repeat(JournalFile.WIDTH - 1) + "\n"));
          lines.makeDurable();
          return file;
        });
  }
}
