package dev.staygone.review;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Viewer;
import dev.staygone.gate.State;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Judgement;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Version;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Ids;
import dev.staygone.spi.Problem;
import dev.staygone.sync.Run;
import dev.staygone.sync.Workspace;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operator's deletion of one record, and its undoing. */
public final class RecordActions {
  private RecordActions() {}

  /**
   * What became of the record.
   *
   * @param note what the operator might not expect
   */
  public record Report(
      String id,
      Result result,
      State state,
      long generation,
      @Nullable String note,
      List<Advice> problems) {
    public Report with(List<Advice> more) {
      return new Report(id, result, state, generation, note, more);
    }
  }

  public static Report delete(
      Mirror mirror, String id, @Nullable Long generation, Operator operator) {
    String flaw = Ids.flaw(id);
    if (flaw != null) {
      throw Problem.badInput(
          "No record can have that ID: " + flaw + ".",
          "See the IDs with: staygone list " + mirror.name());
    }
    if (generation != null && mirror instanceof Mirror.Pulled) {
      throw Problem.badInput(
          "Source '%s' is pulled, so the ledger numbers its generations.".formatted(mirror.name()),
          "Leave the generation out.");
    }
    Hash key = mirror.ledger().keyOf(id);
    boolean known = mirror.ledger().read(tables -> tables.records().find(key)).isPresent();
    Judgement judgement =
        mirror.ledger().write(tx -> tx.operatorGate(operator).delete(id, generation));
    String note =
        known ? null : "The ledger had no record with this ID. Its witness now keeps one out.";
    if (judgement.reason() != null) {
      note = "It was not deleted: " + judgement.reason().explanation() + ".";
    }
    return report(mirror, key, Result.of(judgement.outcome()), note);
  }

  public static Report restore(
      Mirror mirror, String idOrKey, Operator operator, Workspace workspace) {
    LedgerRecord record = new Inspection(mirror.ledger(), Viewer.UNRESTRICTED).get(idOrKey);
    Hash key = record.key();
    if (record.state() == State.ERASED) {
      throw Problem.badInput(
          "That record was erased, and nothing can bring it back.",
          "If it is needed again, create it under a new ID.");
    }
    if (record.isLive() || !(mirror instanceof Mirror.Pulled pulled)) {
      Outcome outcome =
          record.isLive()
              ? Outcome.UNCHANGED
              : mirror.ledger().write(tx -> tx.operatorGate(operator).restoreKept(key));
      return report(mirror, key, Result.of(outcome), null);
    }
    // A witness that came from the journal has no ID, so the source is asked about the one given.
    String id = mirror.ledger().keyOf(idOrKey).equals(key) ? idOrKey : record.id();
    Run run = pulled.run(workspace);
    Result result =
        requireNonNull(
            Revival.ask(
                    run,
                    Map.of(new Question(key, id, Version.NONE), "record"),
                    operator,
                    Decisions.Action.RESTORE,
                    (tx, question) -> true)
                .get(key));
    if (result == Result.UNANSWERED) {
      throw run.problems().get(0);
    }
    if (result == Result.GONE) {
      throw Problem.badInput(
          "Source '%s' says that this record is gone or may not be read, so it stays deleted."
              .formatted(mirror.name()),
          "Bring it back at the source first, then restore it here.");
    }
    return report(mirror, key, result, null);
  }

  private static Report report(Mirror mirror, Hash key, Result result, @Nullable String note) {
    LedgerRecord record = mirror.ledger().read(tables -> tables.records().find(key)).orElseThrow();
    return new Report(record.id(), result, record.state(), record.generation(), note, List.of());
  }
}
