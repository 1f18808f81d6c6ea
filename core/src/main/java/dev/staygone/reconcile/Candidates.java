package dev.staygone.reconcile;

import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.reconcile.tables.Bucket;
import dev.staygone.reconcile.tables.Pass;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.sync.PullRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The records that were live before a listing began, and are not in it. They might be gone. */
final class Candidates {
  private final PullRun run;
  private final Pass pass;
  private final Predicate<String> skipped;
  private final long horizon;
  private final int firstBucket;
  private final Map<Integer, Long> lastComplete = new HashMap<>();
  private final List<Hash> unlisted = new ArrayList<>();
  private final FetchRequestSpill requests;
  private long counted;

  Candidates(PullRun run, PassScope scope, Pass pass, Predicate<String> skipped) {
    this.skipped = skipped;
    this.run = run;
    this.pass = pass;
    Pass oldest = scope.horizon(pass);
    this.horizon = oldest == null ? 0 : oldest.number();
    this.firstBucket = scope.chosen().get(0).id();
    this.requests = new FetchRequestSpill(run.workspace());
    for (Bucket bucket : scope.all()) {
      if (bucket.complete() != null) {
        lastComplete.put(bucket.id(), bucket.complete().number());
      }
    }
  }

  void consider(Hash key) {
    unlisted.add(key);
    if (unlisted.size() == Pagination.SIZE) {
      finish();
    }
  }

  void finish() {
    for (LedgerRecord record : run.ledger().read(tx -> tx.records().find(unlisted)).values()) {
      boolean placed = record.bucket() != Bucket.WHOLE;
      if (record.isLive() && record.liveSince() < (placed ? pass.number() : horizon)) {
        // A record without a bucket gets one, so that it is probed once per cycle and not in every
        // pass.
        int bucket = placed ? record.bucket() : firstBucket;
        requests.add(new FetchRequest(record.key(), record.id(), SourceVersion.NONE, bucket));
        if (record.missedIn() < lastComplete.getOrDefault(bucket, Long.MAX_VALUE)
            && !skipped.test(record.id())) {
          counted++;
        }
      }
    }
    unlisted.clear();
  }

  FetchRequestSpill requests() {
    return requests;
  }

  /**
   * The candidates that count against the cap. It leaves out those that the last complete pass
   * found present, and those in a part of the source that could not be listed.
   */
  long counted() {
    return counted;
  }
}
