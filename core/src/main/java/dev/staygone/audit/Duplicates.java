package dev.staygone.audit;

import dev.staygone.spi.ForeignStore;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.SortedKeys;
import dev.staygone.spill.Spill;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.util.function.Predicate;

/** The surplus copies that an audit found, until a fix removes them. */
final class Duplicates implements AutoCloseable {
  private final AuditTarget target;
  private final Workspace workspace;
  private final RowSpill surplus;

  /** The other rows of the same records, by the hash of each row's key. */
  private final Spill kept;

  Duplicates(AuditTarget target, Workspace workspace) {
    this.target = target;
    this.workspace = workspace;
    this.surplus = new RowSpill(workspace);
    this.kept = workspace.spill();
  }

  void add(RowComparison comparison) {
    comparison.forEach(
        (fate, digest, row) -> {
          if (fate == RowComparison.Fate.DUPLICATE) {
            surplus.add(comparison.record().key(), row);
          } else if (fate == RowComparison.Fate.KEPT) {
            kept.add(identityOf(row), 0);
          }
        });
  }

  private Hash identityOf(ForeignStore.Row row) {
    return target.ledger().keyOf(row.key() + "\0" + row.id() + "\0" + row.text());
  }

  RowSpill surplus() {
    return surplus;
  }

  /**
   * Reads the store again, and says whether the copies that are to stay are all still there. A
   * pipeline that adds a record's new rows before it deletes the old ones shows both to a scan.
   */
  boolean originalsRemain() {
    try (Spill now = workspace.spill();
        Progress.Task task = workspace.progress().start(target.name() + ": reading again", -1)) {
      target
          .sink()
          .store()
          .rows()
          .orElseThrow()
          .scan(
              row -> {
                now.add(identityOf(row), 0);
                task.advance(1);
              });
      Predicate<Hash> isThere = new SortedKeys(now);
      for (Cursor rest = kept.read(); rest.next(); ) {
        if (!isThere.test(rest.key())) {
          return false;
        }
      }
      return true;
    }
  }

  @Override
  public void close() {
    try (surplus) {
      kept.close();
    }
  }
}
