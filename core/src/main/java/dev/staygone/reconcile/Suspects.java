package dev.staygone.reconcile;

import dev.staygone.ledger.Halt;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Locks;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceLock;
import dev.staygone.ledger.Tables;
import dev.staygone.spi.Hash;
import dev.staygone.sync.Asker;
import dev.staygone.sync.QuestionSpill;
import dev.staygone.sync.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Deletions that no listing found, such as a 404 on a changed record. They get canaries too, and
 * share the allowance with the passes.
 */
public final class Suspects {
  private final Run run;
  private final SourceLedger ledger;

  public Suspects(Run run) {
    this.run = run;
    this.ledger = run.ledger();
  }

  /** Deletes the suspects that are confirmed gone, or halts. */
  public void confirm() {
    boolean idle =
        ledger.read(
            tables ->
                tables.questions().freeSuspects(Hash.ZERO, 1).isEmpty()
                    && tables.halts().all().stream().allMatch(halt -> halt.pass() != null));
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
    if (ledger.read(tables -> tables.questions().freeSuspects(Hash.ZERO, 1).isEmpty())) {
      return true;
    }
    try (Locks.Held unused = ledger.ledger().locks().acquire(SourceLock.SUSPECTS.of(ledger));
        QuestionSpill suspects = new QuestionSpill(run.workspace())) {
      gather(suspects);
      return bar(suspects.count()) == null
          && probe(suspects, Canaries.fromLedger(run, false)) == null;
    }
  }

  /** What keeps this many from being deleted without a person, if anything. */
  private Halt.@Nullable Trigger bar(long suspects) {
    if (suspects > 0 && ledger.read(tables -> tables.feed().holdsDeletions())) {
      return Halt.Trigger.ROLLED_BACK;
    }
    long left = ledger.read(tables -> run.pull().allowanceLeft(tables, ledger.ledger().now()));
    return suspects > left ? Halt.Trigger.OVER_ALLOWANCE : null;
  }

  private void confirm(boolean mayRecount) {
    try (QuestionSpill suspects = new QuestionSpill(run.workspace())) {
      gather(suspects);
      long live = ledger.read(Tables::state).live();
      long cap = run.pull().cap().of(live);

      Canaries canaries = Canaries.fromLedger(run, false);
      Halt.Trigger barred = bar(suspects.count());
      Halt.Trigger trigger = barred == null ? probe(suspects, canaries) : barred;
      if (trigger == null) {
        return;
      }
      Evidence evidence = Evidence.sample(run.source(), suspects);
      if (mayRecount && evidence.counts().present() > 0) {
        // The source has changed its word, so what is left may need no person.
        suspects.pages(Paged.SIZE).forEach(new Asker(run, "probe")::ask);
        confirm(false);
        return;
      }
      var findings =
          new Halt.Findings(
              trigger, suspects.count(), cap, live, evidence.counts(), canaries.isEmpty());
      Halting.raise(run, Halting.Origin.NO_PASS, findings, suspects, evidence);
    }
  }

  /**
   * Another job may have deleted a suspect already. It is only asked about again, since it needs no
   * canary or allowance, and a halt over it would have nothing to approve.
   */
  private void gather(QuestionSpill suspects) {
    for (List<Question> page :
        Paged.<Question, Hash>pages(
            Hash.ZERO,
            after -> ledger.read(tables -> tables.questions().freeSuspects(after, Paged.SIZE)),
            Question::key)) {
      Map<Hash, LedgerRecord> records =
          ledger.read(tables -> tables.records().find(page.stream().map(Question::key).toList()));
      List<Question> deleted = new ArrayList<>();
      for (Question question : page) {
        LedgerRecord record = records.get(question.key());
        if (record != null && record.isLive()) {
          suspects.add(question);
        } else {
          deleted.add(question);
        }
      }
      new Asker(run, "probe").ask(deleted);
    }
  }

  private Halt.@Nullable Trigger probe(QuestionSpill suspects, Canaries canaries) {
    Probes probes = new Probes(run, "probe", canaries, null);
    Canaries.Belief belief = probes.settle(suspects.pages(Probes.BLOCK), suspects.count());
    if (belief == Canaries.Belief.BELIEVED) {
      ledger.update(tx -> Halting.clear(tx, ledger.name(), Halting.Origin.NO_PASS));
    }
    return belief.trigger();
  }
}
