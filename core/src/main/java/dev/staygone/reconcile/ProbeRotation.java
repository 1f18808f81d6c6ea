package dev.staygone.reconcile;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.UnconfirmedDeletions;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.PendingFetches;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceLock;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.reconcile.tables.Pass;
import dev.staygone.reconcile.tables.PassLog;
import dev.staygone.reconcile.tables.RotationSlices;
import dev.staygone.spi.Hash;
import dev.staygone.spi.internal.Cooldown;
import dev.staygone.storage.Pagination;
import dev.staygone.storage.lock.Locks;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.RecordFetcher;
import dev.staygone.work.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Probes all live records over a period, for a source whose listing does not show their trash state
 * or readers. The key range is cut into slices, which are scheduled as buckets are.
 */
public final class ProbeRotation {
  private static final int SLICES = BucketSchedule.SLOTS;
  private static final long WIDTH = Long.divideUnsigned(-1, SLICES);

  private static final int SMALLEST_PAGE = 20;
  private static final Duration CHECKPOINT_EVERY = Duration.ofMinutes(1);

  private final PullRun run;
  private final SourceLedger ledger;

  public ProbeRotation(PullRun run) {
    this.run = run;
    this.ledger = run.ledger();
  }

  /**
   * The time since which every live record has been probed, once each slice was probed at least
   * once.
   */
  public static Optional<Instant> oldest(ReadTransaction tx) {
    Map<Integer, Instant> slices = RotationSlices.in(tx).all();
    return slices.size() < SLICES
        ? Optional.empty()
        : slices.values().stream().min(Comparator.naturalOrder());
  }

  /**
   * Call it before a run fetches anything, so that records which the run adds are not probed again.
   */
  public void prepare() {
    if (isDue()) {
      run.invalidateOlderAnswers();
    }
  }

  public boolean isDue() {
    Duration every = run.pull().probeEvery();
    return every != null && !due(every).isEmpty();
  }

  /**
   * Probes the slices that are due, oldest first, unless another process is doing so. It stops
   * after half a period, so that a rotation which cannot keep up does not delay passes.
   *
   * @param afterDeletions delivers deletions and narrowings while the rotation continues
   * @return whether no probed slice has a pending fetch left
   */
  public boolean probeWhatIsDue(Runnable afterDeletions) {
    if (!isDue()) {
      return true;
    }
    Duration every = requireNonNull(run.pull().probeEvery());
    Optional<Locks.Held> lock = ledger.ledger().locks().tryAcquire(SourceLock.ROTATION.of(ledger));
    if (lock.isEmpty()) {
      return true;
    }
    try (Locks.Held unused = lock.get();
        Progress.Task progress = run.progress("probing in rotation", -1)) {
      // Otherwise an older answer could add a record to a slice that was already probed.
      long barrier = run.invalidateOlderAnswers();
      Deque<RotationSlices.OpenSlice> slices = new ArrayDeque<>(due(every));
      Cooldown limit = new Cooldown();
      limit.start(run.started(), every.dividedBy(2));
      boolean settled = true;
      do {
        List<RotationSlices.OpenSlice> probed = probeForAWhile(slices, barrier, limit, progress);
        new UnconfirmedDeletions(run).confirm();
        settled &= ledger.write(tx -> complete(tx, probed, slices.peek()));
        afterDeletions.run();
      } while (!slices.isEmpty() && !limit.isOver(ledger.ledger().now()));
      return settled;
    }
  }

  /** A slice that an earlier run left unfinished comes first. */
  private List<RotationSlices.OpenSlice> due(Duration every) {
    return ledger.read(
        tx -> {
          Map<Integer, Instant> last = RotationSlices.in(tx).all();
          Optional<RotationSlices.OpenSlice> open = RotationSlices.in(tx).open();
          Stream<RotationSlices.OpenSlice> fresh =
              IntStream.range(0, SLICES)
                  .boxed()
                  .filter(slice -> open.filter(openSlice -> openSlice.slice() == slice).isEmpty())
                  .filter(
                      slice ->
                          !BucketSchedule.slotAfter(
                                  last.getOrDefault(slice, Instant.EPOCH), every, slice, SLICES)
                              .isAfter(run.started()))
                  .sorted(Comparator.comparing(slice -> last.getOrDefault(slice, Instant.EPOCH)))
                  .map(
                      slice ->
                          new RotationSlices.OpenSlice(slice, run.started(), endOf(slice - 1)));
          return Stream.concat(open.stream(), fresh).toList();
        });
  }

  /**
   * Probes slices from the front of the queue until the next checkpoint, and returns the finished
   * ones.
   */
  private List<RotationSlices.OpenSlice> probeForAWhile(
      Deque<RotationSlices.OpenSlice> slices,
      long barrier,
      Cooldown limit,
      Progress.Task progress) {
    RecordFetcher fetcher = new RecordFetcher(run, "rotation");
    int size =
        Math.min(Pagination.SIZE, Math.max(SMALLEST_PAGE, run.source().traits().batchSize()));
    Cooldown checkpoint = new Cooldown();
    checkpoint.start(ledger.ledger().now(), CHECKPOINT_EVERY);
    List<RotationSlices.OpenSlice> finished = new ArrayList<>();
    boolean goOn = true;
    while (goOn && !slices.isEmpty()) {
      RotationSlices.OpenSlice openSlice = slices.remove();
      List<LedgerRecord> page =
          ledger.read(
              tx -> tx.records().liveUpTo(endOf(openSlice.slice()), openSlice.reached(), size));
      // A record that became live after the barrier was only just fetched.
      List<FetchRequest> requests =
          page.stream()
              .filter(record -> record.liveSince() < barrier)
              .map(FetchRequest::about)
              .toList();
      fetcher.fetchAndApply(requests);
      progress.advance(page.size());
      if (page.size() < size) {
        finished.add(openSlice);
      } else {
        slices.addFirst(
            new RotationSlices.OpenSlice(
                openSlice.slice(), openSlice.started(), page.get(size - 1).key()));
      }
      Instant now = ledger.ledger().now();
      goOn = requests.isEmpty() || !(checkpoint.isOver(now) || limit.isOver(now));
    }
    return finished;
  }

  private boolean complete(
      WriteTransaction tx,
      List<RotationSlices.OpenSlice> probed,
      RotationSlices.@Nullable OpenSlice next) {
    if (tx.state().steppedSince(run.firstNumber())) {
      return false;
    }
    List<RotationSlices.OpenSlice> settled =
        probed.stream().filter(openSlice -> !isInDoubt(tx, openSlice.slice())).toList();
    RotationSlices.in(tx).complete(settled);
    if (next != null && !next.reached().equals(endOf(next.slice() - 1))) {
      RotationSlices.in(tx).keep(next);
    } else {
      RotationSlices.in(tx).close();
    }
    oldest(tx)
        .filter(proves -> !settled.isEmpty())
        .ifPresent(
            proves ->
                PassLog.in(tx)
                    .add(
                        new Pass(run.firstNumber(), run.started(), proves),
                        PassLog.Ending.ROTATION,
                        PassLog.Figures.NONE,
                        proves));
    return settled.size() == probed.size();
  }

  private static boolean isInDoubt(ReadTransaction tx, int slice) {
    return Stream.of(PendingFetches.Cause.values())
        .flatMap(cause -> tx.pendingFetches().page(cause, endOf(slice - 1), 1).stream())
        .anyMatch(entry -> entry.request().key().compareTo(endOf(slice)) <= 0);
  }

  private static Hash endOf(int slice) {
    return slice == SLICES - 1 ? new Hash(-1, -1) : new Hash(WIDTH * (slice + 1), 0);
  }
}
