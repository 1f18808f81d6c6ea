package dev.staygone.audit;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.gate.Cause;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Version;
import dev.staygone.mirror.Mirror;
import dev.staygone.reconcile.Canaries;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Answer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Progress;
import dev.staygone.sync.Asker;
import dev.staygone.sync.Pull;
import dev.staygone.sync.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the ghosts in someone else's store. It ingests nothing, and needs no earlier sync. */
final class ForeignAudit {
  /** Each is removed right after its probe, so that little can be recreated in between. */
  private static final int BLOCK = 500;

  private final Mirror mirror;
  private final String name;
  private final Foreign sink;
  private final AuditOrder order;
  private final List<String> sample = new ArrayList<>();
  private final List<Advice> problems = new ArrayList<>();
  private AuditReport.Status status = AuditReport.Status.OK;
  private long ghosts;
  private long removed;
  private long present;
  private long unknown;
  private long denied;
  private long excluded;

  ForeignAudit(Mirror mirror, String name, Foreign sink, AuditOrder order) {
    this.mirror = mirror;
    this.name = name;
    this.sink = sink;
    this.order = order;
  }

  AuditReport run(Workspace workspace) {
    try (Overlap overlap = new Overlap(mirror, workspace)) {
      Pull.Cap rule =
          mirror instanceof Mirror.Pulled pulled ? pulled.pull().cap() : Pull.Cap.DEFAULT;
      try {
        overlap.find(sink, name);
        problems.addAll(overlap.warnings);
        if (overlap.matched == 0 && overlap.stored + overlap.skippedRows > 0) {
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
          status, overlap.stored, ghosts, removed, probing, null, sample, problems);
    }
  }

  private Advice mismatch(Overlap overlap) {
    if (mirror instanceof Mirror.Pulled && overlap.listedExample == null && overlap.stored > 0) {
      return new Advice(
          "Source '%s' lists nothing, so it cannot be believed. Nothing was removed."
              .formatted(mirror.name()),
          "Check its settings and its access.");
    }
    return new Advice(
        "The ID mapping looks wrong: no ID in sink '%s' matches one of source '%s'. Nothing was removed.%s%s"
            .formatted(
                name,
                mirror.name(),
                overlap.storedExample == null
                    ? " Its rows have no value in that field."
                    : " The sink has IDs like '" + overlap.storedExample + "'.",
                overlap.listedExample == null
                    ? ""
                    : " The source has IDs like '" + overlap.listedExample + "'."),
        "Point the sink at the field that holds the source's ID, and set id_prefix if the IDs have something before it.");
  }

  private void hunt(Overlap overlap, long cap, Workspace workspace) {
    long candidates = overlap.candidates.count();
    if (overlap.stored == 0) {
      problems.add(
          new Advice(
              "Sink '" + name + "' has no rows to audit.",
              "If it should, check its settings and its filter."));
    }
    Canaries canaries =
        mirror instanceof Mirror.Pulled pulled
            ? Canaries.among(pulled.run(workspace), overlap.canaries)
            : null;
    if (candidates == 0 || (canaries != null && !believed(canaries.before()))) {
      return;
    }
    Operator fixer = order.fixer();
    boolean allowed = order.approved() != null || candidates <= cap;
    List<Question> fewGhosts = new ArrayList<>();
    try (Progress.Task task = workspace.progress().start(mirror.name() + ": probing", candidates)) {
      for (List<Question> block : overlap.candidates.pages(BLOCK)) {
        List<Ghost> found = probe(overlap, block, this::countSpared);
        if (!believed(found, canaries)) {
          return;
        }
        found.forEach(this::count);
        if (fixer != null && allowed) {
          remove(found, fixer);
        } else if (fixer != null && ghosts <= cap) {
          found.forEach(one -> fewGhosts.add(new Question(one.key(), one.id(), Version.NONE)));
        }
        task.advance(block.size());
      }
    }
    // What our filters leave out is missing from every listing, so it casts no doubt on this one.
    long suspicious = candidates - excluded;
    if (fixer != null && !allowed && suspicious <= cap) {
      allowed = true;
      for (int from = 0; from < fewGhosts.size(); from += BLOCK) {
        List<Ghost> still =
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
    if (overlap.exportTime != null && ghosts > removed) {
      problems.add(
          new Advice(
              "The export is from %s. A record that was made since then looks like a ghost."
                  .formatted(overlap.exportTime),
              "Before you remove anything, make an export that is newer than the store's last write."));
    }
    if (ghosts * 2 > overlap.stored) {
      problems.add(
          new Advice(
              "Most of the sink's IDs are not in the source.",
              "If the store holds other sources' rows too, set its filter before you remove anything."));
    }
    if (fixer != null && !allowed && ghosts > 0) {
      end(
          AuditReport.Status.HALTED,
          new Advice(
              "%d of the sink's %d IDs are candidates, and the cap is %d. Nothing was removed."
                  .formatted(suspicious, overlap.stored, cap),
              "Write them out with --export ghosts.csv and check them. Then run: staygone audit %s --sink %s --fix --approve ghosts.csv"
                  .formatted(mirror.name(), name)));
    }
  }

  /** An audit vouches for the store, so each row that it could not judge leaves it incomplete. */
  private void noteWhatWasNotJudged(Overlap overlap) {
    if (unknown + overlap.unlisted > 0) {
      incomplete(
          "Source '%s' gave no usable answer about %d IDs, which were left alone."
              .formatted(mirror.name(), unknown + overlap.unlisted),
          "Check the source, then audit again.");
    }
    if (denied > 0) {
      incomplete(
          "Source '%s' may not read %d records, so they are not proven gone and were left alone."
              .formatted(mirror.name(), denied),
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
  private List<Ghost> probe(Overlap overlap, List<Question> block, Consumer<Answer> others) {
    Map<Hash, LedgerRecord> known =
        mirror
            .ledger()
            .read(tables -> tables.records().find(block.stream().map(Question::key).toList()));
    Map<Hash, Ghost> found = new TreeMap<>();
    block.forEach(
        one ->
            Overlap.settledCause(mirror, known.get(one.key()))
                .ifPresent(cause -> found.put(one.key(), new Ghost(one.id(), one.key(), cause))));
    if (mirror instanceof Mirror.Pulled pulled) {
      Asker.look(
          pulled.pull().source(),
          block.stream().filter(one -> !found.containsKey(one.key())).toList(),
          overlap::readsExport,
          (one, answer) -> {
            if (answer instanceof Answer.Gone gone && gone.why() != Answer.Why.EXCLUDED) {
              found.put(one.key(), new Ghost(one.id(), one.key(), Cause.SOURCE));
            } else {
              others.accept(answer);
            }
          });
    }
    return List.copyOf(found.values());
  }

  private boolean believed(List<Ghost> found, @Nullable Canaries canaries) {
    return canaries == null || found.isEmpty() || believed(canaries.after());
  }

  private boolean believed(Canaries.Belief belief) {
    if (belief == Canaries.Belief.UNKNOWN) {
      end(
          AuditReport.Status.INCOMPLETE,
          new Advice(
              "Source '%s' gives no usable answer about records that it lists."
                  .formatted(mirror.name()),
              "Check the source, then audit again."));
    } else if (belief != Canaries.Belief.BELIEVED) {
      end(
          AuditReport.Status.HALTED,
          new Advice(
              "Source '%s' does not find records that it has just listed, so its probes cannot be believed."
                  .formatted(mirror.name()),
              "Check its credentials and its fetch settings."));
    }
    return belief == Canaries.Belief.BELIEVED;
  }

  private void countSpared(Answer answer) {
    if (answer instanceof Answer.Present) {
      present++;
    } else if (answer instanceof Answer.Gone) {
      excluded++;
    } else if (answer instanceof Answer.Denied) {
      denied++;
    } else {
      unknown++;
    }
  }

  private void count(Ghost ghost) {
    ghosts++;
    order.ghosts().accept(ghost);
    if (sample.size() < AuditReport.SAMPLE) {
      sample.add(ghost.id());
    }
  }

  private void remove(List<Ghost> found, Operator fixer) {
    Predicate<Hash> approved = requireNonNullElse(order.approved(), key -> true);
    List<Ghost> chosen = found.stream().filter(ghost -> approved.test(ghost.key())).toList();
    if (!chosen.isEmpty()) {
      // Logged first, so that no crash leaves a removal that no one answers for.
      mirror
          .ledger()
          .update(
              tx ->
                  chosen.forEach(
                      ghost ->
                          tx.decisions()
                              .add(
                                  tx,
                                  fixer,
                                  Decisions.Action.REMOVE_GHOST,
                                  "sink " + name,
                                  ghost.key())));
      sink.store().remove(chosen.stream().map(ghost -> sink.idPrefix() + ghost.id()).toList());
      removed += chosen.size();
    }
  }

  private void end(AuditReport.Status how, Advice why) {
    status = how;
    problems.add(why);
  }
}
