package dev.staygone.review;

import static java.util.Objects.requireNonNull;

import dev.staygone.gate.LifecycleState;
import dev.staygone.ledger.ChangeResult;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outcome;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.search.Viewer;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Ids;
import dev.staygone.spi.Problem;
import dev.staygone.sync.PullRun;
import dev.staygone.workspace.Workspace;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Deletes or restores one record for an operator. */
public final class RecordActions {
  private RecordActions() {}

  /**
   * The record's state after the action.
   *
   * @param note a result that the operator might not expect
   */
  public record Report(
      String id,
      DecisionResult result,
      LifecycleState state,
      long generation,
      @Nullable String note,
      List<Advice> problems) {
    public Report with(List<Advice> more) {
      return new Report(id, result, state, generation, note, more);
    }
  }

  public static Report delete(
      RegisteredSource source, String id, @Nullable Long generation, Operator operator) {
    String flaw = Ids.flaw(id);
    if (flaw != null) {
      throw Problem.badInput(
          "No record can have that ID: " + flaw + ".",
          "See the IDs with: staygone list " + source.name());
    }
    if (generation != null && source instanceof RegisteredSource.Pulled) {
      throw Problem.badInput(
          "Source '%s' is pulled, so the ledger numbers its generations.".formatted(source.name()),
          "Leave the generation out.");
    }
    Hash key = source.ledger().keyOf(id);
    boolean known = source.ledger().read(tx -> tx.records().find(key)).isPresent();
    ChangeResult change =
        source.ledger().write(tx -> tx.operatorGate(operator).delete(id, generation));
    String note =
        known ? null : "The ledger had no record with this ID. Its witness now keeps one out.";
    if (change.reason() != null) {
      note = "It was not deleted: " + change.reason().explanation() + ".";
    }
    return report(source, key, DecisionResult.of(change.outcome()), note);
  }

  public static Report restore(
      RegisteredSource source, String idOrKey, Operator operator, Workspace workspace) {
    LedgerRecord record = new RecordInspector(source.ledger(), Viewer.UNRESTRICTED).get(idOrKey);
    Hash key = record.key();
    if (record.state() == LifecycleState.ERASED) {
      throw Problem.badInput(
          "That record was erased, and nothing can bring it back.",
          "If it is needed again, create it under a new ID.");
    }
    if (record.isLive() || !(source instanceof RegisteredSource.Pulled pulled)) {
      Outcome outcome =
          record.isLive()
              ? Outcome.UNCHANGED
              : source.ledger().write(tx -> tx.operatorGate(operator).restoreKept(key));
      return report(source, key, DecisionResult.of(outcome), null);
    }
    // A witness replayed from the journal has no ID, so fetch by the ID that was given.
    String id = source.ledger().keyOf(idOrKey).equals(key) ? idOrKey : record.id();
    PullRun run = pulled.run(workspace);
    DecisionResult result =
        requireNonNull(
            PulledRestore.fetchAndRestore(
                    run,
                    Map.of(new FetchRequest(key, id, SourceVersion.NONE), "record"),
                    operator,
                    Decisions.Action.RESTORE,
                    (tx, request) -> true)
                .get(key));
    if (result == DecisionResult.UNANSWERED) {
      throw run.problems().get(0);
    }
    if (result == DecisionResult.GONE) {
      throw Problem.badInput(
          "Source '%s' says that this record is gone or may not be read, so it stays deleted."
              .formatted(source.name()),
          "Bring it back at the source first, then restore it here.");
    }
    return report(source, key, result, null);
  }

  private static Report report(
      RegisteredSource source, Hash key, DecisionResult result, @Nullable String note) {
    LedgerRecord record = source.ledger().read(tx -> tx.records().find(key)).orElseThrow();
    return new Report(record.id(), result, record.state(), record.generation(), note, List.of());
  }
}
