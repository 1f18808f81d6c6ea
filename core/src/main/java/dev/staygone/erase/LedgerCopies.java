package dev.staygone.erase;

import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.reconcile.tables.Buckets;
import dev.staygone.spi.ErasableCopy;
import dev.staygone.spi.Hash;
import dev.staygone.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The copies that the engine itself keeps. */
final class LedgerCopies {
  private LedgerCopies() {}

  /**
   * The ledger's tables. The request's commit cleared the rows, so only their bytes in the files
   * are left.
   */
  static final class Rows implements ErasableCopy {
    private static final String TABLES =
        "No table has the records' IDs or content: not as a record, a raw blob, parsed text, an embedding, a held write, a dead letter, a question, a listing's entry, a history or a rejection. Cache entries that other records use remain. Pages never name a record.";

    private final Ledger ledger;
    private ReadBack files = ReadBack.pending("The ledger has not been rewritten.");

    Rows(Ledger ledger) {
      this.ledger = ledger;
    }

    @Override
    public void erase(Set<Hash> keys) {
      files = ledger.files().rewrite();
    }

    @Override
    public ReadBack verify(Set<Hash> keys) {
      for (SourceLedger source : ledger.sources()) {
        if (!KeyPages.withTraces(source, keys).isEmpty()) {
          return ReadBack.pending(
              "A table still has a record's ID or content. Erase the record again.");
        }
      }
      return files.after(TABLES);
    }
  }

  /**
   * Listings on disk. One that began before the request may have the IDs, and a later one omits
   * them.
   */
  static final class Listings implements ErasableCopy {
    private final Ledger ledger;
    private final Workspace workspace;
    private final List<Path> survivors = new ArrayList<>();

    Listings(Ledger ledger, Workspace workspace) {
      this.ledger = ledger;
      this.workspace = workspace;
    }

    @Override
    public void erase(Set<Hash> keys) {
      survivors.clear();
      for (SourceLedger source : ledger.sources()) {
        if (source.isPulled() && KeyPages.anyHasRow(source, keys)) {
          Path file = workspace.listingFile(source.id());
          try {
            Files.deleteIfExists(file);
          } catch (IOException e) {
            survivors.add(file);
          }
          source.update(tx -> Buckets.in(tx).forgetCheckpoints());
        }
      }
    }

    @Override
    public ReadBack verify(Set<Hash> keys) {
      return survivors.isEmpty()
          ? ReadBack.clean(
              Check.BYTES,
              "No listing from before the request is left in the data folder.",
              "The memory and the nameless scratch files of jobs that were already running, which go when those jobs end.")
          : ReadBack.pending(
              "A listing in the data folder could not be removed. Check its permissions.");
    }
  }
}
