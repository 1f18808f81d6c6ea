package dev.staygone.erase;

import dev.staygone.audit.SourceFolder;
import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.work.Batches;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells what a store's IDs could mean, by the subfolders of a source that the ledger or the disk
 * knows.
 */
final class NestedFiles {
  private final SourceLedger source;
  private final Optional<SourceFolder> local;
  private final Set<String> folders = new HashSet<>();

  NestedFiles(SourceLedger source, Optional<SourceFolder> local) {
    this.source = source;
    this.local = local;
    local.ifPresent(folder -> folder.walk(folders::add, name -> {}));
    Pagination.<LedgerRecord, Hash>items(
            Hash.ZERO,
            after ->
                source.read(
                    tx -> tx.records().inState(LifecycleState.LIVE, after, Pagination.SIZE)),
            LedgerRecord::key)
        .map(record -> folderOf(record.id()))
        .filter(folder -> !folder.isEmpty())
        .forEach(folders::add);
  }

  private static String folderOf(String id) {
    return id.substring(0, id.lastIndexOf('/') + 1);
  }

  boolean isLocal() {
    return local.isPresent();
  }

  boolean isInAFolder(String id) {
    return folders.contains(folderOf(id));
  }

  /** Whether a file outside every subfolder has this name, so that the name is its path. */
  boolean isAtTheTop(String name) {
    return local.filter(folder -> folder.hasFile(name)).isPresent()
        || source
            .read(tx -> tx.records().find(source.keyOf(name)))
            .filter(LedgerRecord::isLive)
            .isPresent();
  }

  /** Whether a live record, at any depth, has this file name. */
  boolean anyIsNamed(String name) {
    List<Hash> keys =
        Stream.concat(Stream.of(""), folders.stream())
            .map(folder -> source.keyOf(folder + name))
            .toList();
    return Batches.of(keys, Pagination.SIZE).stream()
        .anyMatch(
            page ->
                source.read(tx -> tx.records().find(page)).values().stream()
                    .anyMatch(LedgerRecord::isLive));
  }
}
