package dev.staygone.erase;

import dev.staygone.audit.SourceFolder;
import dev.staygone.audit.tables.SavedRows;
import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.work.Batches;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the files in a source's subfolders that a bare name in a store could mean. An erased record
 * has no ID left, so the name is tried in each folder that the ledger or the disk knows.
 */
final class NestedFiles {
  private final SourceLedger source;
  private final Set<String> folders = new HashSet<>();

  NestedFiles(SourceLedger source, Optional<SourceFolder> local) {
    this.source = source;
    local.ifPresent(folder -> folder.walk(folders::add, name -> {}));
    for (LifecycleState state :
        List.of(LifecycleState.LIVE, LifecycleState.DELETED, LifecycleState.PURGED)) {
      Pagination.<LedgerRecord, Hash>items(
              Hash.ZERO,
              after -> source.read(tx -> tx.records().inState(state, after, Pagination.SIZE)),
              LedgerRecord::key)
          .map(record -> folderOf(record.id()))
          .filter(folder -> !folder.isEmpty())
          .forEach(folders::add);
    }
  }

  private static String folderOf(String id) {
    return id.substring(0, id.lastIndexOf('/') + 1);
  }

  boolean hasNoFolder() {
    return folders.isEmpty();
  }

  boolean isInAFolder(String id) {
    return folders.contains(folderOf(id));
  }

  /** The keys of all the records that could have this file name. */
  List<Hash> keysNamed(String name) {
    return Stream.concat(Stream.of(""), folders.stream())
        .map(folder -> source.keyOf(folder + name))
        .toList();
  }

  /** Drops the rows that fixes saved under a bare name which one of these erased records has. */
  void eraseSavedRows(Set<Hash> erased) {
    Ledger ledger = source.ledger();
    for (SavedRows.Fix fix : ledger.read(shared -> SavedRows.in(shared).fixes())) {
      if (hasNoFolder() || (fix.source() != source.id() && fix.source() != SavedRows.NO_SOURCE)) {
        continue;
      }
      List<Hash> named =
          Pagination.<Map.Entry<Hash, String>, Hash>items(
                  Hash.ZERO,
                  after -> ledger.read(shared -> SavedRows.in(shared).records(fix, after)),
                  Map.Entry::getKey)
              .filter(
                  saved ->
                      !saved.getValue().contains("/")
                          && keysNamed(saved.getValue()).stream().anyMatch(erased::contains))
              .map(Map.Entry::getKey)
              .toList();
      if (!named.isEmpty()) {
        ledger.write(shared -> SavedRows.in(shared).removeRecords(fix.source(), named));
      }
    }
  }

  boolean anyIsLive(List<Hash> keys) {
    return Batches.of(keys, Pagination.SIZE).stream()
        .anyMatch(
            page ->
                source.read(tx -> tx.records().find(page)).values().stream()
                    .anyMatch(LedgerRecord::isLive));
  }
}
