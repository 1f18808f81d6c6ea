package dev.staygone.reconcile;

import dev.staygone.ledger.LiveBlock;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.spi.Hash;
import dev.staygone.sync.PullRun;
import dev.staygone.work.BackgroundTask;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Walks the ledger's live records in key order, and reads ahead in the background. */
final class LiveScan implements AutoCloseable {
  private static final int RECORDS_IN_RANGE = 20_000;
  private static final int RANGES_AHEAD = 2;

  private final PullRun run;
  private final Set<Integer> buckets;
  private final long ranges;
  private final Deque<BackgroundTask<LiveBlock>> coming = new ArrayDeque<>();
  private long begun;
  private @Nullable LiveBlock block;

  /** An empty set of buckets means all of them. */
  LiveScan(PullRun run, Set<Integer> buckets) {
    this.run = run;
    this.buckets = buckets;
    // Keys are hashes, so ranges of one width are about equally full.
    this.ranges = run.ledger().read(ReadTransaction::state).live() / RECORDS_IN_RANGE + 1;
  }

  /** Returns the block, moved to the next record, or null at the end. */
  @Nullable LiveBlock next() {
    while (block == null || !block.next()) {
      while (begun < ranges && coming.size() <= RANGES_AHEAD) {
        coming.add(read(begun++));
      }
      if (coming.isEmpty()) {
        return null;
      }
      block = coming.element().get();
      coming.remove().close();
    }
    return block;
  }

  private BackgroundTask<LiveBlock> read(long range) {
    long width = Long.divideUnsigned(-1, ranges);
    Hash first = new Hash(range * width, 0);
    Hash last = new Hash(range == ranges - 1 ? -1 : (range + 1) * width - 1, -1);
    return run.workspace()
        .inBackground(() -> run.ledger().read(tx -> tx.records().liveBlock(buckets, first, last)));
  }

  @Override
  public void close() {
    coming.forEach(BackgroundTask::close);
  }
}
