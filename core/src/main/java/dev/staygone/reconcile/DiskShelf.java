package dev.staygone.reconcile;

import dev.staygone.ledger.Bucket;
import dev.staygone.ledger.Version;
import dev.staygone.spi.Hash;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Spill;
import dev.staygone.sync.QuestionSpill;
import dev.staygone.sync.Run;
import java.nio.file.Files;
import java.util.Map;

/** A listing on this machine's disk. */
record DiskShelf(Run run, Spill spill, boolean resumable) implements Shelf {
  /** One that has no name, and goes with the job. */
  static DiskShelf temporary(Run run) {
    return new DiskShelf(run, run.workspace().spill(), false);
  }

  @Override
  public void add(Hash key, int bucket, Version version, byte[] id) {
    QuestionSpill.add(spill, key, bucket, version.bytes(), id);
  }

  @Override
  public void checkpoint(Map<Integer, Position> positions) {
    if (!resumable) {
      return;
    }
    long bytes = spill.checkpoint();
    run.ledger()
        .update(
            tx -> {
              // An erasure removes the file, and a later token could still spell the erased ID.
              if (Files.exists(run.workspace().listingFile(run.ledger()))) {
                positions.forEach(
                    (id, at) ->
                        tx.buckets()
                            .checkpoint(
                                id, new Bucket.Checkpoint(bytes, at.resumeAt(), at.listed())));
              }
            });
  }

  @Override
  public Cursor read() {
    return spill.read();
  }

  @Override
  public void close() {
    spill.close();
  }
}
