package dev.staygone.reconcile;

import static java.util.Objects.requireNonNull;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Pass;
import dev.staygone.ledger.PassLog;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.Slices;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceLock;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Transaction;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Progress;
import dev.staygone.spi.Timer;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Run;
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
 * Probes live records in turn, for a source whose listing does not show their trash state or
 * readers. The keys are cut into slices, which are spread over the period as buckets are.
 */
public final class Rotation {
  private static final int SLICES = Cycle.TURNS;
  private static final long WIDTH = Long.divideUnsigned(-1, SLICES);

  private static final int SMALLEST_PAGE = 20;
  private static final Duration CHECKPOINT_EVERY = Duration.ofMinutes(1);

  private final Run run;
  private final SourceLedger ledger;

  public Rotation(Run run) {
    this.run = run;
    this.ledger = run.ledger();
  }

  /** Since when every live record has been probed, if each slice has had a turn. */
  public static Optional<Instant> oldest(Tables tables) {
    Map<Integer, Instant> turns = tables.slices().all();
    return turns.size() < SLICES
        ? Optional.empty()
        : turns.values().stream().min(Comparator.naturalOrder());
  }

  /** Call it before a run fetches anything, and no record that it makes live is probed again. */
  public void prepare() {
    if (isDue()) {
      run.barOlderAnswers();
    }
  }

  public boolean isDue() {
    Duration every = run.pull().probeEvery();
    return every != null && !due(every).isEmpty();
  }

  /**
   * Probes the slices that are due, the stalest first, unless another process is at it. It stops
   * after half a period, so that a rotation which cannot keep up holds up no pass.
   *
   * @param afterDeletions lets deletions and narrowings go out as it goes on
   * @return whether no slice that it probed was left in doubt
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
      // An older answer could add a record behind the rotation's back, as it could behind a pass's.
      long barrier = run.barOlderAnswers();
      Deque<Slices.Turn> turns = new ArrayDeque<>(due(every));
      Timer limit = new Timer();
      limit.start(run.started(), every.dividedBy(2));
      boolean settled = true;
      do {
        List<Slices.Turn> probed = probeForAWhile(turns, barrier, limit, progress);
        new Suspects(run).confirm();
        settled &= ledger.write(tx -> complete(tx, probed, turns.peek()));
        afterDeletions.run();
      } while (!turns.isEmpty() && !limit.isOver(ledger.ledger().now()));
      return settled;
    }
  }

  /** A turn that an earlier run left unfinished comes first. */
  private List<Slices.Turn> due(Duration every) {
    return ledger.read(
        tables -> {
          Map<Integer, Instant> last = tables.slices().all();
          Optional<Slices.Turn> open = tables.slices().open();
          Stream<Slices.Turn> fresh =
              IntStream.range(0, SLICES)
                  .boxed()
                  .filter(slice -> open.filter(turn -> turn.slice() == slice).isEmpty())
                  .filter(
                      slice ->
                          !Cycle.turnAfter(
                                  last.getOrDefault(slice, Instant.EPOCH), every, slice, SLICES)
                              .isAfter(run.started()))
                  .sorted(Comparator.comparing(slice -> last.getOrDefault(slice, Instant.EPOCH)))
                  .map(slice -> new Slices.Turn(slice, run.started(), endOf(slice - 1)));
          return Stream.concat(open.stream(), fresh).toList();
        });
  }

  /** Works off the first of the turns, and returns those that it has finished. */
  private List<Slices.Turn> probeForAWhile(
      Deque<Slices.Turn> turns, long barrier, Timer limit, Progress.Task progress) {
    Asker asker = new Asker(run, "rotation");
    int size = Math.min(Paged.SIZE, Math.max(SMALLEST_PAGE, run.source().traits().batchSize()));
    Timer checkpoint = new Timer();
    checkpoint.start(ledger.ledger().now(), CHECKPOINT_EVERY);
    List<Slices.Turn> finished = new ArrayList<>();
    boolean goOn = true;
    while (goOn && !turns.isEmpty()) {
      Slices.Turn turn = turns.remove();
      List<LedgerRecord> page =
          ledger.read(
              tables -> tables.records().liveUpTo(endOf(turn.slice()), turn.reached(), size));
      // One that became live since the barrier has just been asked about.
      List<Question> questions =
          page.stream()
              .filter(record -> record.liveSince() < barrier)
              .map(Question::about)
              .toList();
      asker.ask(questions);
      progress.advance(page.size());
      if (page.size() < size) {
        finished.add(turn);
      } else {
        turns.addFirst(new Slices.Turn(turn.slice(), turn.started(), page.get(size - 1).key()));
      }
      Instant now = ledger.ledger().now();
      goOn = questions.isEmpty() || !(checkpoint.isOver(now) || limit.isOver(now));
    }
    return finished;
  }

  private boolean complete(Transaction tx, List<Slices.Turn> probed, Slices.@Nullable Turn next) {
    if (tx.state().steppedSince(run.firstNumber())) {
      return false;
    }
    List<Slices.Turn> settled =
        probed.stream().filter(turn -> !isInDoubt(tx, turn.slice())).toList();
    tx.slices().complete(settled);
    if (next != null && !next.reached().equals(endOf(next.slice() - 1))) {
      tx.slices().keep(next);
    } else {
      tx.slices().close();
    }
    oldest(tx)
        .filter(proves -> !settled.isEmpty())
        .ifPresent(
            proves ->
                tx.passLog()
                    .add(
                        tx,
                        new Pass(run.firstNumber(), run.started(), proves),
                        PassLog.Ending.ROTATION,
                        PassLog.Figures.NONE,
                        proves));
    return settled.size() == probed.size();
  }

  private static boolean isInDoubt(Tables tables, int slice) {
    return Stream.of(Questions.Why.values())
        .flatMap(why -> tables.questions().page(why, endOf(slice - 1), 1).stream())
        .anyMatch(open -> open.question().key().compareTo(endOf(slice)) <= 0);
  }

  private static Hash endOf(int slice) {
    return slice == SLICES - 1 ? new Hash(-1, -1) : new Hash(WIDTH * (slice + 1), 0);
  }
}
