package dev.staygone.audit;

import dev.staygone.audit.tables.ForeignStores;
import dev.staygone.deletion.DeletionCheck;
import dev.staygone.deletion.ForeignDeletions;
import dev.staygone.deletion.ProbeCounts;
import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.Operator;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Finds the ghosts in a store that another pipeline writes, and removes them if asked to. It
 * ingests nothing, and needs no earlier sync.
 */
final class ForeignAudit {
  private final RegisteredSource source;
  private final String name;
  private final ForeignSink sink;
  private final ForeignStores.Entry store;
  private final AuditOptions options;
  private final ErasedIds erasedIds;
  private final GhostLog ghosts;
  private final GhostRemoval removal;
  private final ForeignAuditProblems problems;
  private ProbeCounts spared = new ProbeCounts();

  ForeignAudit(
      RegisteredSource source,
      String name,
      ForeignSink sink,
      ForeignStores.Entry store,
      AuditOptions options) {
    this.source = source;
    this.name = name;
    this.sink = sink;
    this.store = store;
    this.options = options;
    this.erasedIds = new ErasedIds(source.ledger().ledger());
    this.ghosts = new GhostLog(options.ghosts());
    this.removal = new GhostRemoval(source.ledger(), name, sink, store);
    this.problems = new ForeignAuditProblems(source.name(), name);
  }

  AuditReport run(Workspace workspace) {
    if (options.fixer() != null) {
      sink.store().checkWritable();
    }
    try (StoredIds ids = new StoredIds(workspace);
        SourceEvidence evidence = SourceEvidence.of(source, workspace);
        IdOverlap overlap = new IdOverlap(workspace)) {
      try {
        readStore(ids, workspace);
        handleErased(ids);
        overlap.compare(ids, source.ledger(), evidence);
        evidence.listing().ifPresent(listing -> listing.warnings().forEach(problems::warn));
        if (checkMapping(ids, overlap, evidence)) {
          handleCandidates(overlap, evidence, workspace);
          problems.undecided(
              spared.unknown() + overlap.unreadable(),
              spared.denied(),
              ids.skippedRows(),
              sink.idPrefix());
        }
        sink.store().warnings().forEach(problems::warn);
      } catch (Problem problem) {
        if (problem.isBadInput() && removal.removed() == 0) {
          throw problem;
        }
        problems.failed(problem);
      }
      return report(ids, overlap, evidence);
    }
  }

  private void readStore(StoredIds ids, Workspace workspace) {
    boolean answered = false;
    try {
      ids.read(sink, name, source.ledger(), workspace);
      answered = true;
    } finally {
      boolean result = answered;
      if (!store.answered()) {
        source.ledger().ledger().write(tx -> ForeignStores.in(tx).markRead(store, result));
      }
    }
  }

  private void handleErased(StoredIds ids) {
    Operator fixer = options.fixer();
    for (List<FetchRequest> block : ids.erased().pages(ForeignDeletions.BLOCK)) {
      List<ForeignDeletions.Gone> erased =
          block.stream()
              .map(request -> new ForeignDeletions.Gone(request, DeletionCause.ERASURE))
              .toList();
      erased.forEach(this::log);
      if (fixer != null) {
        removal.removeErased(erased, fixer);
      }
    }
  }

  /** Halts and returns false if no ID matches, since then every row would look like a ghost. */
  private boolean checkMapping(StoredIds ids, IdOverlap overlap, SourceEvidence evidence) {
    SourceEvidence.Listing listing = evidence.listing().orElse(null);
    // An erased ID shows that the mapping is right, but not that a listing is.
    if (overlap.matched() > 0 || (listing == null && ids.erased().count() > 0)) {
      return true;
    }
    if (overlap.stored() + ids.skippedRows() == 0) {
      if (ids.erased().count() == 0) {
        problems.emptyStore();
      }
      return true;
    }
    if (listing != null && listing.example() == null && overlap.stored() > 0) {
      problems.emptyListing(removal.removed());
    } else {
      problems.wrongMapping(
          ids.example(), listing == null ? null : listing.example(), removal.removed());
    }
    return false;
  }

  private void handleCandidates(IdOverlap overlap, SourceEvidence evidence, Workspace workspace) {
    long candidates = overlap.candidates().count();
    if (candidates == 0) {
      return;
    }
    long cap = evidence.cap().of(overlap.stored());
    try (Progress.Task task = workspace.progress().start(source.name() + ": probing", candidates)) {
      var deletions =
          new ForeignDeletions(
              evidence.check(overlap.matchedSample()),
              overlap.candidates(),
              evidence::findGone,
              this::log,
              task);
      spared = deletions.spared();
      switch (run(deletions, cap)) {
        case PASSED -> warnAboutGhosts(deletions.found(), overlap, evidence);
        case OVER_LIMIT -> {
          warnAboutGhosts(deletions.found(), overlap, evidence);
          problems.overCap(deletions.unexplained(), overlap.stored(), cap, removal.removed());
        }
        case CANARIES_UNKNOWN -> problems.canariesUnknown();
        case CANARIES_GONE, NO_CANARY -> problems.canariesGone();
      }
    }
  }

  private DeletionCheck.Result run(ForeignDeletions deletions, long cap) {
    Operator fixer = options.fixer();
    if (fixer == null) {
      return deletions.reportOnly();
    }
    Consumer<List<ForeignDeletions.Gone>> remove = gone -> removal.remove(gone, fixer);
    Predicate<Hash> approved = options.approved();
    return approved == null
        ? deletions.removeWithin(cap, remove)
        : deletions.removeApproved(approved, remove);
  }

  /** Points out the usual reasons why a live record may have been taken for a ghost. */
  private void warnAboutGhosts(long found, IdOverlap overlap, SourceEvidence evidence) {
    if (found > 0 && ghosts.count() > removal.removed()) {
      evidence
          .listing()
          .map(SourceEvidence.Listing::exportTime)
          .ifPresent(problems::exportMayBeOld);
    }
    if (found * 2 > overlap.stored()) {
      problems.mostlyGhosts();
    }
  }

  private void log(ForeignDeletions.Gone gone) {
    ghosts.add(new Ghost(erasedIds.shown(gone.request().id()), gone.key(), gone.cause()));
  }

  private AuditReport report(StoredIds ids, IdOverlap overlap, SourceEvidence evidence) {
    var probing =
        new AuditReport.Probing(
            overlap.matched(),
            overlap.candidates().count(),
            evidence.cap().of(overlap.stored()),
            spared.present(),
            spared.excluded(),
            spared.unknown() + spared.denied() + overlap.unseen() + overlap.unreadable(),
            ids.skippedRows());
    return new AuditReport(
        problems.status(),
        overlap.stored() + ids.erased().count(),
        ghosts.count(),
        removal.removed(),
        probing,
        null,
        ghosts.sample(),
        problems.all());
  }
}
