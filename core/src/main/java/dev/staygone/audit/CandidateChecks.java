package dev.staygone.audit;

import dev.staygone.audit.tables.Adoptions;
import dev.staygone.deletion.DeletionCheck;
import dev.staygone.deletion.ForeignDeletions;
import dev.staygone.deletion.ProbeCounts;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.spi.Hash;
import dev.staygone.storage.Pagination;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Takes an audit's candidates through the deletion check, with one cap for ghosts and stale
 * records.
 */
final class CandidateChecks {
  private final AuditTarget target;
  private final AuditOptions options;
  private final IdOverlap overlap;
  private final SourceEvidence evidence;
  private final TextCheck texts;
  private final FindingLog findings;
  private final RowRemoval removal;
  private final RemovalLimit limit;

  /** The answers about records that the listing or the ledger lacks, and about all records. */
  private final List<ProbeCounts> aboutUnlisted = new ArrayList<>();

  private final List<ProbeCounts> aboutAll = new ArrayList<>();

  private long needingApproval;
  private long counted;
  private long allowed;

  CandidateChecks(
      AuditTarget target,
      AuditOptions options,
      IdOverlap overlap,
      SourceEvidence evidence,
      TextCheck texts,
      FindingLog findings,
      RowRemoval removal) {
    this.target = target;
    this.options = options;
    this.overlap = overlap;
    this.evidence = evidence;
    this.texts = texts;
    this.findings = findings;
    this.removal = removal;
    this.limit = new RemovalLimit(target, removal);
    aboutAll.add(texts.unanswered());
  }

  DeletionCheck.Result run(RecordProbe probe, Workspace workspace) {
    long total = overlap.candidates() + texts.suspects().count();
    if (total == 0) {
      return DeletionCheck.Result.PASSED;
    }
    try (Progress.Task task =
            workspace.progress().start(target.source().name() + ": probing", total);
        FetchRequestSpill edits = new FetchRequestSpill(workspace);
        FetchRequestSpill unexplained = new FetchRequestSpill(workspace)) {
      Consumer<List<ForeignDeletions.Confirmed>> remove =
          confirmed -> remove(confirmed, probe.wrongRows());
      var barred =
          new ForeignDeletions(
              DeletionCheck.withoutSource(),
              overlap.barred(),
              probe::confirmGhosts,
              this::log,
              task);
      var deleted =
          new ForeignDeletions(
              evidence.check(overlap.matchedSample(), true),
              overlap.deleted(),
              probe::confirmGhosts,
              this::log,
              task);
      DeletionCheck check = evidence.check(overlap.matchedSample(), false);
      var unlisted =
          new ForeignDeletions(check, overlap.unlisted(), probe::confirm, this::log, task);
      var edited =
          new ForeignDeletions(
              check,
              edits,
              (block, spared, again) -> probe.confirmStale(block, spared, unexplained::add),
              this::log,
              task);
      var suspects = new ForeignDeletions(check, unexplained, probe::confirm, this::log, task);
      aboutUnlisted.addAll(List.of(deleted.spared(), unlisted.spared()));
      aboutAll.addAll(
          List.of(deleted.spared(), unlisted.spared(), edited.spared(), suspects.spared()));
      DeletionCheck.Result result = inTurn(barred, deleted, one -> one.confirmAll(remove));
      if (result == DeletionCheck.Result.PASSED) {
        var doubtful =
            new ForeignDeletions(
                check, overlap.maybeAnothers(), probe::confirmGhosts, this::log, task);
        aboutUnlisted.add(doubtful.spared());
        aboutAll.add(doubtful.spared());
        result = doubtful.confirmAll(options.approved() == null ? confirmed -> {} : remove);
        needingApproval = doubtful.found();
      }
      if (result == DeletionCheck.Result.PASSED) {
        sortSuspects(edits, unexplained);
        result = edited.confirmAll(remove);
      }
      return result == DeletionCheck.Result.PASSED
          ? underCap(
              unlisted,
              suspects,
              overlap.unlisted().count() + unexplained.count(),
              confirmed -> limit.charge(confirmed.size(), () -> remove.accept(confirmed)))
          : result;
    }
  }

  /**
   * In an adopted store, an edit that the ledger saw explains a record's stale rows. One from
   * before the store's proof explains nothing, since its old rows have gone.
   */
  private void sortSuspects(FetchRequestSpill edits, FetchRequestSpill unexplained) {
    Optional<Instant> proven =
        Optional.ofNullable(target.store())
            .filter(
                store ->
                    target.sink().isAdopted() && !texts.matchesNothing(texts.suspects().count()))
            .flatMap(store -> target.ledger().read(tx -> Adoptions.in(tx).find(store.id())))
            .map(Adoptions.State::since);
    for (List<FetchRequest> page : texts.suspects().pages(Pagination.SIZE)) {
      Set<Hash> edited = proven.map(time -> editedSince(page, time)).orElse(Set.of());
      page.forEach(record -> (edited.contains(record.key()) ? edits : unexplained).add(record));
    }
  }

  private Set<Hash> editedSince(List<FetchRequest> records, Instant time) {
    return target
        .ledger()
        .read(
            tx ->
                tx
                    .records()
                    .find(records.stream().map(FetchRequest::key).toList())
                    .values()
                    .stream()
                    .filter(record -> record.isLive() && tx.history().wasEditedSince(record, time))
                    .map(LedgerRecord::key)
                    .collect(Collectors.toSet()));
  }

  private DeletionCheck.Result underCap(
      ForeignDeletions unlisted,
      ForeignDeletions suspects,
      long candidates,
      Consumer<List<ForeignDeletions.Confirmed>> remove) {
    allowed = limit.left(cap(), overlap.stored());
    if (options.fixer() == null
        || options.approved() != null
        || (candidates <= allowed && !(target.hasText() && texts.matchesNothing(candidates)))) {
      return inTurn(unlisted, suspects, one -> one.confirmAll(remove));
    }
    // Only the probes can show what explains the excess, so removal needs a second round.
    DeletionCheck.Result result = inTurn(unlisted, suspects, one -> one.count(allowed));
    if (result != DeletionCheck.Result.PASSED || unlisted.found() + suspects.found() == 0) {
      return result;
    }
    // A record that a listing omits casts doubt on it even if it exists, unless a filter explains
    // that. An unattended run has no listing, and the pipeline is often ahead of the ledger.
    counted =
        suspects.found()
            + (target.unattended()
                ? unlisted.found()
                : overlap.unlisted().count() - unlisted.spared().excluded());
    return counted > allowed || matchesNothing()
        ? DeletionCheck.Result.OVER_LIMIT
        : inTurn(unlisted, suspects, one -> one.confirmAgain(remove));
  }

  private static DeletionCheck.Result inTurn(
      ForeignDeletions first,
      ForeignDeletions second,
      Function<ForeignDeletions, DeletionCheck.Result> step) {
    DeletionCheck.Result result = step.apply(first);
    return result == DeletionCheck.Result.PASSED ? step.apply(second) : result;
  }

  private static Finding.Kind kindOf(ForeignDeletions.Confirmed record) {
    return record.cause() == null ? Finding.Kind.STALE : Finding.Kind.GHOST;
  }

  private void log(ForeignDeletions.Confirmed record) {
    findings.add(
        kindOf(record), record.request().id(), record.key(), record.rows(), record.cause());
  }

  private void remove(List<ForeignDeletions.Confirmed> confirmed, RowSpill rows) {
    List<ForeignDeletions.Confirmed> approved =
        confirmed.stream().filter(record -> options.allowsRemovalOf(record.key())).toList();
    for (Finding.Kind kind : List.of(Finding.Kind.GHOST, Finding.Kind.STALE)) {
      removal.remove(
          kind,
          approved.stream()
              .filter(record -> kindOf(record) == kind)
              .map(ForeignDeletions.Confirmed::request)
              .toList(),
          rows);
    }
  }

  long cap() {
    return evidence.cap().of(overlap.stored());
  }

  /** How many records counted against the cap, once it was exceeded. */
  long counted() {
    return counted;
  }

  /** How many might have gone then: the cap, less what earlier unattended runs have used of it. */
  long allowed() {
    return allowed;
  }

  boolean matchesNothing() {
    return texts.matchesNothing(findings.of(Finding.Kind.STALE).records());
  }

  /** How many ghosts may be another source's records, and so go only with an approval. */
  long needingApproval() {
    return needingApproval;
  }

  long stillPresent() {
    return aboutUnlisted.stream().mapToLong(ProbeCounts::present).sum();
  }

  long answered(ToLongFunction<ProbeCounts> how) {
    return aboutAll.stream().mapToLong(how).sum();
  }
}
