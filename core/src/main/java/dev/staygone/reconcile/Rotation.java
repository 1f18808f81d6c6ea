package dev.staygone.reconcile;

import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Pass;
import dev.staygone.ledger.PassLog;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Questions;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Progress;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Probes live records in turn, for a source whose listing does not show their trash state or
 * readers. The keys are cut into slices, which are spread over the period as buckets are.
 */
public final class Rotation {
  private static final int SLICES = Cycle.TURNS;
  private static final long WIDTH = Long.divideUnsigned(-1, SLICES);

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
    Duration every = run.pull().probeEvery();
    if (every != null && !due(every).isEmpty()) {
      run.barOlderAnswers();
    }
  }

  /** Probes the slices that are due, and returns whether every one of them was settled. */
  public boolean probeWhatIsDue() {
    Duration every = run.pull().probeEvery();
    if (every == null || due(every).isEmpty()) {
      return true;
    }
    try (Locks.Held unused = ledger.ledger().locks().acquire("rotation-" + ledger.id())) {
      List<Integer> due = due(every);
      // An older answer could add a record behind the rotation's back, as it could behind a pass's.
      long barrier = run.barOlderAnswers();
      try (Progress.Task progress = run.progress("probing in rotation", -1)) {
        due.forEach(slice -> probe(slice, barrier, progress));
      }
      new Suspects(run).confirm();
      return ledger.write(
          tx -> {
            List<Integer> settled = due.stream().filter(slice -> !isInDoubt(tx, slice)).toList();
            tx.slices().complete(settled, run.started());
            oldest(tx)
                .ifPresent(
                    proves ->
                        tx.passLog()
                            .add(
                                tx,
                                new Pass(run.firstNumber(), run.started(), proves),
                                PassLog.Ending.ROTATION,
                                PassLog.Figures.NONE,
                                proves));
            return settled.size() == due.size();
          });
    }
  }

  private List<Integer> due(Duration every) {
    Map<Integer, Instant> turns = ledger.read(tables -> tables.slices().all());
    return IntStream.range(0, SLICES)
        .filter(
            slice -> {
              Instant last = turns.get(slice);
              return last == null
                  || !Cycle.turnAfter(last, every, slice, SLICES).isAfter(run.started());
            })
        .boxed()
        .toList();
  }

  private void probe(int slice, long barrier, Progress.Task progress) {
    Asker asker = new Asker(run, "rotation");
    for (List<LedgerRecord> page :
        Paged.<LedgerRecord, Hash>pages(
            endOf(slice - 1),
            after ->
                ledger.read(tables -> tables.records().liveUpTo(endOf(slice), after, Paged.SIZE)),
            LedgerRecord::key)) {
      // One that became live since the barrier has just been asked about.
      asker.ask(
          page.stream()
              .filter(record -> record.liveSince() < barrier)
              .map(Question::about)
              .toList());
      progress.advance(page.size());
    }
  }

  private static boolean isInDoubt(Tables tables, int slice) {
    return Stream.of(Questions.Why.UNKNOWN, Questions.Why.SUSPECT, Questions.Why.POSTPONED)
        .flatMap(why -> tables.questions().page(why, endOf(slice - 1), 1).stream())
        .anyMatch(open -> open.question().key().compareTo(endOf(slice)) <= 0);
  }

  private static Hash endOf(int slice) {
    return slice == SLICES - 1 ? new Hash(-1, -1) : new Hash(WIDTH * (slice + 1), 0);
  }
}
