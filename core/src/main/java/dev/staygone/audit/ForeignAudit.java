package dev.staygone.audit;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.deletion.Canaries;
import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.ErasureGate;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.Ledger;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.sync.PullSettings;
import dev.staygone.sync.RecordFetcher;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the ghosts in someone else's store. It ingests nothing, and needs no earlier sync. */
final class ForeignAudit {
  /** Each is removed right after its probe, so that little can be recreated in between. */
  private static final int BLOCK = 500;

  private final RegisteredSource source;
  private final String name;
  private final ForeignSink sink;
  private final AuditOptions order;
  private final ForeignStores.Entry store;
  private final ErasedIds erasedIds;
  private final Ledger ledger;
  private final List<String> sample = new ArrayList<>();
  private final List<Advice> problems = new ArrayList<>();
  private AuditReport.Status status = AuditReport.Status.OK;
  private long ghosts;
  private long removed;
  private long present;
  private long unknown;
  private long denied;
  private long excluded;

  /** A ghost with the ID that its rows have. */
  private record Found(FetchRequest stored, DeletionCause cause) {
    Hash key() {
      return stored.key();
    }
  }

  ForeignAudit(
      RegisteredSource source,
      String name,
      ForeignSink sink,
      ForeignStores.Entry store,
      AuditOptions order) {
    this.store = store;
    this.ledger = source.ledger().ledger();
    this.erasedIds = new ErasedIds(ledger);
    this.source = source;
    this.name = name;
    this.sink = sink;
    this.order = order;
  }

  AuditReport run(Workspace workspace) {
    try (IdOverlap overlap = new IdOverlap(source, workspace)) {
      PullSettings.Cap rule =
          source instanceof RegisteredSource.Pulled pulled
              ? pulled.pull().cap()
              : PullSettings.Cap.DEFAULT;
      try {
        readStore(overlap);
        huntErased(overlap);
        overlap.compare();
        problems.addAll(overlap.warnings);
        // An erased record's ID shows the mapping to be right only where there is no listing to
        // doubt.
        boolean mapped =
            overlap.matched > 0
                || (overlap.erased.count() > 0 && !(source instanceof RegisteredSource.Pulled));
        if (!mapped && overlap.stored + overlap.skippedRows > 0) {
          end(AuditReport.Status.HALTED, mismatch(overlap));
        } else {
          hunt(overlap, rule.of(overlap.stored), workspace);
          noteWhatWasNotJudged(overlap);
        }
      } catch (Problem problem) {
        if (problem.isBadInput() && removed == 0) {
          throw problem;
        }
        end(AuditReport.Status.INCOMPLETE, Advice.of(problem));
      }
      var probing =
          new AuditReport.Probing(
              overlap.matched,
              overlap.candidates.count(),
              rule.of(overlap.stored),
              present,
              excluded,
              unknown + denied + overlap.unseen + overlap.unlisted,
              overlap.skippedRows);
      return new AuditReport(
          status,
          overlap.stored + overlap.erased.count(),
          ghosts,
          removed,
          probing,
          null,
          sample,
          problems);
    }
  }

  private void readStore(IdOverlap overlap) {
    boolean answered = false;
    try {
      overlap.readStore(sink, name);
      answered = true;
    } finally {
      boolean result = answered;
      if (!store.answered()) {
        ledger.write(shared -> ForeignStores.in(shared).markRead(store, result));
      }
    }
  }

  /** A person has decided on these already, so no source, cap or approval has a say. */
  private void huntErased(IdOverlap overlap) {
    Operator fixer = order.fixer();
    for (List<FetchRequest> block : overlap.erased.pages(BLOCK)) {
      List<Found> found = block.stream().map(one -> new Found(one, DeletionCause.ERASURE)).toList();
      found.forEach(this::count);
      if (fixer != null) {
        Set<Hash> returned =
            block.stream()
                .map(FetchRequest::key)
                .filter(key -> !isBeingErased(key))
                .collect(Collectors.toSet());
        if (!returned.isEmpty()) {
          // They were written again after their receipt, and so get another.
          ErasureGate.erase(
              ledger,
              List.of(new ErasureGate.Target(source.ledger(), returned)),
              ErasureLog.Basis.AUDIT,
              fixer);
        }
        remove(found, fixer);
      }
    }
  }

  private boolean isBeingErased(Hash key) {
    return ledger.read(shared -> shared.erasures().naming(source.ledger().id(), key)).stream()
        .anyMatch(request -> request.completedAt() == null);
  }

  private Advice mismatch(IdOverlap overlap) {
    if (source instanceof RegisteredSource.Pulled
        && overlap.listedExample == null
        && overlap.stored > 0) {
      return new Advice(
          "Source '%s' lists nothing, so it cannot be believed. %s"
              .formatted(source.name(), spared()),
          "Check its settings and its access.");
    }
    return new Advice(
        "The ID mapping looks wrong: no ID in sink '%s' matches one of source '%s'. %s%s%s"
            .formatted(
                name,
                source.name(),
                spared(),
                overlap.storedExample == null
                    ? " Its rows have no value in that field."
                    : " The sink has IDs like '" + overlap.storedExample + "'.",
                overlap.listedExample == null
                    ? ""
                    : " The source has IDs like '" + overlap.listedExample + "'."),
        "Point the sink at the field that holds the source's ID, and set id_prefix if the IDs have something before it.");
  }

  private String spared() {
    return removed == 0 ? "Nothing was removed." : "Only erased records were removed.";
  }

  private void hunt(IdOverlap overlap, long cap, Workspace workspace) {
    long candidates = overlap.candidates.count();
    if (overlap.stored + overlap.erased.count() == 0) {
      problems.add(
          new Advice(
              "Sink '" + name + "' has no rows to audit.",
              "If it should, check its settings and its filter."));
    }
    Canaries canaries =
        source instanceof RegisteredSource.Pulled pulled
            ? Canaries.among(pulled.run(workspace), overlap.canaries)
            : null;
    if (candidates == 0 || (canaries != null && !believed(canaries.before()))) {
      return;
    }
    Operator fixer = order.fixer();
    boolean allowed = order.approved() != null || candidates <= cap;
    List<FetchRequest> fewGhosts = new ArrayList<>();
    try (Progress.Task task = workspace.progress().start(source.name() + ": probing", candidates)) {
      for (List<FetchRequest> block : overlap.candidates.pages(BLOCK)) {
        List<Found> found = probe(overlap, block, this::countSpared);
        if (!believed(found, canaries)) {
          return;
        }
        found.forEach(this::count);
        if (fixer != null && allowed) {
          remove(approved(found), fixer);
        } else if (fixer != null && ghosts - overlap.erased.count() <= cap) {
          found.forEach(one -> fewGhosts.add(one.stored()));
        }
        task.advance(block.size());
      }
    }
    // What our filters leave out is missing from every listing, so it casts no doubt on this one.
    long suspicious = candidates - excluded;
    if (fixer != null && !allowed && suspicious <= cap) {
      allowed = true;
      for (int from = 0; from < fewGhosts.size(); from += BLOCK) {
        List<Found> still =
            probe(
                overlap,
                fewGhosts.subList(from, Math.min(fewGhosts.size(), from + BLOCK)),
                answer -> {});
        if (!believed(still, canaries)) {
          return;
        }
        remove(still, fixer);
      }
    }
    if (overlap.exportTime != null && ghosts > Math.max(removed, overlap.erased.count())) {
      problems.add(
          new Advice(
              "The export is from %s. A record that was made since then looks like a ghost."
                  .formatted(overlap.exportTime),
              "Before you remove anything, make an export that is newer than the store's last write."));
    }
    long probed = ghosts - overlap.erased.count();
    if (probed * 2 > overlap.stored) {
      problems.add(
          new Advice(
              "Most of the sink's IDs are not in the source.",
              "If the store holds other sources' rows too, set its filter before you remove anything."));
    }
    if (fixer != null && !allowed && probed > 0) {
      end(
          AuditReport.Status.HALTED,
          new Advice(
              "%d of the sink's %d IDs are candidates, and the cap is %d. %s"
                  .formatted(suspicious, overlap.stored, cap, spared()),
              "Write them out with --export ghosts.csv and check them. Then run: staygone audit %s --sink %s --fix --approve ghosts.csv"
                  .formatted(source.name(), name)));
    }
  }

  /** An audit vouches for the store, so each row that it could not judge leaves it incomplete. */
  private void noteWhatWasNotJudged(IdOverlap overlap) {
    if (unknown + overlap.unlisted > 0) {
      incomplete(
          "Source '%s' gave no usable answer about %d IDs, which were left alone."
              .formatted(source.name(), unknown + overlap.unlisted),
          "Check the source, then audit again.");
    }
    if (denied > 0) {
      incomplete(
          "Source '%s' may not read %d records, so they are not proven gone and were left alone."
              .formatted(source.name(), denied),
          "Give its account access to them, then audit again.");
    }
    if (overlap.skippedRows > 0) {
      incomplete(
          "%d rows of sink '%s' were skipped, since they have no ID%s. They may hold ghosts."
              .formatted(
                  overlap.skippedRows,
                  name,
                  sink.idPrefix().isEmpty() ? "" : " that begins with id_prefix"),
          "Correct id_prefix or the ID's field. If the rows are another source's, leave them out with the sink's filter.");
    }
  }

  private void incomplete(String cause, String nextStep) {
    end(
        status == AuditReport.Status.OK ? AuditReport.Status.INCOMPLETE : status,
        new Advice(cause, nextStep));
  }

  /** Returns the block's ghosts, in key order, and passes on each answer that makes none. */
  private List<Found> probe(
      IdOverlap overlap, List<FetchRequest> block, Consumer<FetchAnswer> others) {
    Map<Hash, LedgerRecord> known =
        source
            .ledger()
            .read(
                transaction ->
                    transaction.records().find(block.stream().map(FetchRequest::key).toList()));
    Map<Hash, Found> found = new TreeMap<>();
    block.forEach(
        one ->
            IdOverlap.settledCause(source, known.get(one.key()))
                .ifPresent(cause -> found.put(one.key(), new Found(one, cause))));
    if (source instanceof RegisteredSource.Pulled pulled) {
      RecordFetcher.probe(
          pulled.pull().source(),
          block.stream().filter(one -> !found.containsKey(one.key())).toList(),
          overlap::readsExport,
          (one, answer) -> {
            if (answer instanceof FetchAnswer.Gone gone
                && gone.evidence() != FetchAnswer.Evidence.EXCLUDED) {
              found.put(one.key(), new Found(one, DeletionCause.SOURCE));
            } else {
              others.accept(answer);
            }
          });
    }
    return List.copyOf(found.values());
  }

  private boolean believed(List<Found> found, @Nullable Canaries canaries) {
    return canaries == null || found.isEmpty() || believed(canaries.after());
  }

  private boolean believed(Canaries.Belief belief) {
    if (belief == Canaries.Belief.UNKNOWN) {
      end(
          AuditReport.Status.INCOMPLETE,
          new Advice(
              "Source '%s' gives no usable answer about records that it lists."
                  .formatted(source.name()),
              "Check the source, then audit again."));
    } else if (belief != Canaries.Belief.BELIEVED) {
      end(
          AuditReport.Status.HALTED,
          new Advice(
              "Source '%s' does not find records that it has just listed, so its probes cannot be believed."
                  .formatted(source.name()),
              "Check its credentials and its fetch settings."));
    }
    return belief == Canaries.Belief.BELIEVED;
  }

  private void countSpared(FetchAnswer answer) {
    if (answer instanceof FetchAnswer.Present) {
      present++;
    } else if (answer instanceof FetchAnswer.Gone) {
      excluded++;
    } else if (answer instanceof FetchAnswer.Denied) {
      denied++;
    } else {
      unknown++;
    }
  }

  private void count(Found found) {
    Ghost ghost = new Ghost(erasedIds.shown(found.stored().id()), found.key(), found.cause());
    ghosts++;
    order.ghosts().accept(ghost);
    if (sample.size() < AuditReport.SAMPLE) {
      sample.add(ghost.id());
    }
  }

  private List<Found> approved(List<Found> found) {
    Predicate<Hash> approved = requireNonNullElse(order.approved(), key -> true);
    return found.stream().filter(ghost -> approved.test(ghost.key())).toList();
  }

  private void remove(List<Found> chosen, Operator fixer) {
    if (chosen.stream().anyMatch(ghost -> ghost.cause() == DeletionCause.ERASURE)) {
      ledger.write(shared -> ForeignStores.in(shared).markOwesRewrite(store, true));
    }
    if (!chosen.isEmpty()) {
      // Logged first, so that no crash leaves a removal that no one answers for.
      source
          .ledger()
          .update(
              tx ->
                  chosen.forEach(
                      ghost ->
                          tx.decisions()
                              .add(
                                  fixer,
                                  Decisions.Action.REMOVE_GHOST,
                                  "sink " + name,
                                  ghost.key())));
      sink.store()
          .remove(chosen.stream().map(ghost -> sink.idPrefix() + ghost.stored().id()).toList());
      removed += chosen.size();
    }
  }

  private void end(AuditReport.Status how, Advice why) {
    status = how;
    problems.add(why);
  }
}
