package dev.staygone.audit;

import dev.staygone.deletion.DeletionCheck;
import dev.staygone.deletion.ForeignDeletions;
import dev.staygone.deletion.ProbeCounts;
import dev.staygone.gate.DeletionCause;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import dev.staygone.spill.SortedKeys;
import dev.staygone.spill.Spill;
import dev.staygone.sync.PullSettings;
import dev.staygone.sync.RecordFetcher;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The evidence for a pulled source: a listing names the candidates, and probes decide them. */
final class ListingEvidence implements SourceEvidence {
  private final RegisteredSource.Pulled source;
  private final Workspace workspace;
  private final Spill listed;
  private final List<String> unreadablePrefixes = new ArrayList<>();
  private final List<Advice> warnings = new ArrayList<>();
  private Predicate<Hash> isListed = key -> false;
  private @Nullable String example;
  private @Nullable Instant exportTime;

  ListingEvidence(RegisteredSource.Pulled source, Workspace workspace) {
    this.source = source;
    this.workspace = workspace;
    this.listed = workspace.spill();
  }

  @Override
  public PullSettings.Cap cap() {
    return source.pull().cap();
  }

  @Override
  public void load() {
    Source connector = source.pull().source();
    try (Progress.Task task = workspace.progress().start(source.name() + ": listing", -1)) {
      Receiver receiver = new Receiver(task);
      connector
          .partitions()
          .ifPresentOrElse(
              partitions ->
                  workspace.inParallel(
                      partitions.names(), part -> partitions.list(part, null, receiver)),
              () -> connector.list(null, receiver));
    }
    isListed = new SortedKeys(listed);
  }

  @Override
  public Presence presence(FetchRequest stored, @Nullable LedgerRecord record) {
    if (isListed.test(stored.key())) {
      return Presence.MATCHED;
    }
    return unreadablePrefixes.stream().anyMatch(stored.id()::startsWith)
        ? Presence.UNREADABLE
        : Presence.UNLISTED;
  }

  @Override
  public boolean isFinal(DeletionCause cause) {
    return cause == DeletionCause.OPERATOR || cause == DeletionCause.ERASURE;
  }

  @Override
  public DeletionCheck check(List<FetchRequest> matched) {
    return DeletionCheck.withListedCanaries(source.run(workspace), matched);
  }

  /**
   * A record that we may not read, or that our filters exclude, is not gone: the store's owner may
   * have other access and other filters.
   */
  @Override
  public List<ForeignDeletions.Gone> findGone(List<FetchRequest> block, ProbeCounts spared) {
    Map<Hash, ForeignDeletions.Gone> gone = goneByWitness(source.ledger(), block);
    RecordFetcher.probe(
        source.pull().source(),
        block.stream().filter(request -> !gone.containsKey(request.key())).toList(),
        this::requireCurrentExport,
        (request, answer) -> {
          if (answer instanceof FetchAnswer.Gone && !answer.equals(FetchAnswer.EXCLUDED)) {
            gone.put(request.key(), new ForeignDeletions.Gone(request, DeletionCause.SOURCE));
          } else {
            spared.add(answer);
          }
        });
    return List.copyOf(gone.values());
  }

  @Override
  public synchronized Optional<Listing> listing() {
    return Optional.of(new Listing(example, exportTime, List.copyOf(warnings)));
  }

  /** An older export lacks the records that were added since, and they would look like ghosts. */
  private synchronized void requireCurrentExport(Instant exact) {
    Instant time = exact.truncatedTo(ChronoUnit.MILLIS);
    source
        .ledger()
        .read(
            tx -> {
              tx.exportTimes().requireCurrent(time);
              return true;
            });
    if (exportTime != null && time.isBefore(exportTime)) {
      throw Problem.failed(
          "The export of source '%s' was replaced by an older one during the audit."
              .formatted(source.name()),
          "Put a newer export in its place, then audit again.");
    }
    exportTime = time;
  }

  @Override
  public void close() {
    listed.close();
  }

  /** Partitions are listed in parallel, and share one receiver. */
  private final class Receiver implements Source.Listing {
    private final Progress.Task task;

    Receiver(Progress.Task task) {
      this.task = task;
    }

    @Override
    public synchronized void add(String id, @Nullable String version) {
      example = example == null ? id : example;
      listed.add(source.ledger().keyOf(id), 0);
      task.advance(1);
    }

    @Override
    public void checkpoint(String resumeAt) {}

    @Override
    public void asOf(Instant time) {
      requireCurrentExport(time);
    }

    @Override
    public synchronized void warn(Advice warning) {
      warnings.add(warning);
    }

    @Override
    public synchronized void unreadable(String idPrefix, Problem why) {
      unreadablePrefixes.add(idPrefix);
      warn(Advice.of(why));
    }
  }
}
