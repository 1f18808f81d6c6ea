package dev.staygone.deletion;

import dev.staygone.deletion.tables.Halt;
import dev.staygone.deletion.tables.Halts;
import dev.staygone.feed.tables.FeedLog;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceLock;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.lock.Locks;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.RecordFetcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Deletions that no listing found, such as a 404 on a changed record. They get canaries too, and
 * share the allowance with the passes.
 */
public final class UnconfirmedDeletions {
  private final PullRun run;
  private final SourceLedger ledger;

  public UnconfirmedDeletions(PullRun run) {
    this.run = run;
    this.ledger = run.ledger();
  }

  /** Deletes the suspects that are confirmed gone, or halts. */
  public void confirm() {
    boolean idle =
        ledger.read(
            transaction ->
                transaction.pendingFetches().freeSuspects(Hash.ZERO, 1).isEmpty()
                    && Halts.in(transaction).all().stream().allMatch(halt -> halt.pass() != null));
    if (!idle) {
      // Two runs at once would probe the same records, and clear each other's halts.
      try (Locks.Held unused = ledger.ledger().locks().acquire(SourceLock.SUSPECTS.of(ledger))) {
        confirm(true);
      }
    }
  }

  /**
   * Deletes them if that needs no person, and returns whether it did. It raises no halt, since part
   * of the way through a read the canaries may be among the deletions that are still to come.
   */
  public boolean confirmSoFar() {
    if (ledger.read(
        transaction -> transaction.pendingFetches().freeSuspects(Hash.ZERO, 1).isEmpty())) {
      return true;
    }
    try (Locks.Held unused = ledger.ledger().locks().acquire(SourceLock.SUSPECTS.of(ledger));
        FetchRequestSpill suspects = new FetchRequestSpill(run.workspace())) {
      gather(suspects);
      return bar(suspects.count()) == null
          && probe(suspects, DeletionCheck.withLiveCanaries(run, false)) == null;
    }
  }

  /** What keeps this many from being deleted without a person, if anything. */
  private Halt.@Nullable Trigger bar(long suspects) {
    if (suspects > 0 && ledger.read(transaction -> FeedLog.in(transaction).holdsDeletions())) {
      return Halt.Trigger.ROLLED_BACK;
    }
    long left = new DeletionAllowance(run.pull()).left(ledger);
    return suspects > left ? Halt.Trigger.OVER_ALLOWANCE : null;
  }

  private void confirm(boolean mayRecount) {
    try (FetchRequestSpill suspects = new FetchRequestSpill(run.workspace())) {
      gather(suspects);
      long live = ledger.read(ReadTransaction::state).live();
      long cap = run.pull().cap().of(live);

      DeletionCheck check = DeletionCheck.withLiveCanaries(run, false);
      Halt.Trigger barred = bar(suspects.count());
      Halt.Trigger trigger = barred == null ? probe(suspects, check) : barred;
      if (trigger == null) {
        return;
      }
      ProbeSample sample = ProbeSample.sample(run.source(), suspects);
      if (mayRecount && sample.counts().present() > 0) {
        // The source has changed its word, so what is left may need no person.
        suspects.pages(Pagination.SIZE).forEach(new RecordFetcher(run, "probe")::fetchAndApply);
        confirm(false);
        return;
      }
      var findings =
          new Halt.Findings(
              trigger, suspects.count(), cap, live, sample.counts(), !check.hasCanaries());
      HaltAlerts.raise(run, HaltAlerts.Origin.NO_PASS, findings, suspects, sample);
    }
  }

  /**
   * Another job may have deleted a suspect already. It is only asked about again, since it needs no
   * canary or allowance, and a halt over it would have nothing to approve.
   */
  private void gather(FetchRequestSpill suspects) {
    for (List<FetchRequest> page :
        Pagination.<FetchRequest, Hash>pages(
            Hash.ZERO,
            after ->
                ledger.read(
                    transaction ->
                        transaction.pendingFetches().freeSuspects(after, Pagination.SIZE)),
            FetchRequest::key)) {
      Map<Hash, LedgerRecord> records =
          ledger.read(
              transaction ->
                  transaction.records().find(page.stream().map(FetchRequest::key).toList()));
      List<FetchRequest> deleted = new ArrayList<>();
      for (FetchRequest request : page) {
        LedgerRecord record = records.get(request.key());
        if (record != null && record.isLive()) {
          suspects.add(request);
        } else {
          deleted.add(request);
        }
      }
      new RecordFetcher(run, "probe").fetchAndApply(deleted);
    }
  }

  private Halt.@Nullable Trigger probe(FetchRequestSpill suspects, DeletionCheck check) {
    DeletionCheck.Result result =
        new LedgerDeletions(run, "probe", check, null).deleteGone(suspects);
    if (result == DeletionCheck.Result.PASSED) {
      ledger.update(tx -> HaltAlerts.clear(tx, ledger.name(), HaltAlerts.Origin.NO_PASS));
    }
    return result.trigger();
  }
}
