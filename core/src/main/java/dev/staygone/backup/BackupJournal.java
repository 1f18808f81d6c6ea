package dev.staygone.backup;

import dev.staygone.spi.Problem;
import dev.staygone.storage.journal.JournalLine;
import dev.staygone.storage.journal.JournalStorage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A copy of the backup registry beside the journal, since a ledger restored from one backup does
 * not know the later ones. An entry may span several lines, and its last line begins with a full
 * stop.
 */
final class BackupJournal {
  private static final int PART = JournalLine.MAX_TEXT - 1;

  private final JournalStorage storage;
  private final String name;

  BackupJournal(JournalStorage storage, String name) {
    this.storage = storage;
    this.name = name;
  }

  /** The latest revision of each backup, and the line number after the last complete entry. */
  private record Content(Map<String, Backup> backups, long end) {}

  /** Appends the entries that are newer than the journal's, and returns the merged set. */
  Collection<Backup> exchange(Collection<Backup> known) {
    if (known.isEmpty() && storage.peek(name, JournalStorage.Lines::count).orElse(0L) == 0) {
      return List.of();
    }
    return storage.with(
        name,
        lines -> {
          Content content = read(lines);
          List<String> added = new ArrayList<>();
          for (Backup backup : known) {
            Backup own = content.backups().get(backup.id());
            if (own == null || own.revision() < backup.revision()) {
              content.backups().put(backup.id(), backup);
              added.addAll(linesOf(backup));
            }
          }
          if (!added.isEmpty()) {
            lines.write(content.end(), added);
            lines.makeDurable();
          }
          return content.backups().values();
        });
  }

  private static List<String> linesOf(Backup backup) {
    String text = backup.encode();
    List<String> lines = new ArrayList<>();
    for (int from = 0; from < text.length(); from += PART) {
      int to = Math.min(text.length(), from + PART);
      lines.add(JournalLine.of((to == text.length() ? "." : "+") + text.substring(from, to)));
    }
    return lines;
  }

  /** Ignores a last entry that a crash left incomplete. The ledger still has that entry. */
  private static Content read(JournalStorage.Lines lines) {
    Map<String, Backup> backups = new HashMap<>();
    StringBuilder entry = new StringBuilder();
    long end = 0;
    boolean torn = false;
    for (long line = 0, count = lines.count(); line < count; line++) {
      String text = JournalLine.textOf(lines.read(line));
      if (text.isEmpty()) {
        torn = true;
        continue;
      }
      entry.append(text, 1, text.length());
      if (text.startsWith(".")) {
        if (torn) {
          throw Problem.failed(
              "The registry of backups " + lines.place() + " is damaged.",
              "Put back a copy of it. If the ledger is not from a backup, remove it instead, and it is written again.");
        }
        Backup backup = Backup.decode(entry.toString());
        backups.put(backup.id(), backup);
        entry.setLength(0);
        end = line + 1;
      }
    }
    return new Content(backups, end);
  }
}
