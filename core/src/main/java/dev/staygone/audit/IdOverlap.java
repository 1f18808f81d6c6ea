package dev.staygone.audit;

import dev.staygone.gate.DeletionCause;
import dev.staygone.gate.Witness;
import dev.staygone.ledger.ErasedKeys;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Source;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.SortedKeys;
import dev.staygone.spill.Spill;
import dev.staygone.storage.Pagination;
import dev.staygone.sync.FetchRequestSpill;
import dev.staygone.work.Progress;
import dev.staygone.workspace.Workspace;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The IDs in someone else's store, sorted into those that the source has and those that it may not.
 */
final class IdOverlap implements AutoCloseable {
  private static final int CANARIES = 64;

  final FetchRequestSpill candidates;
  final FetchRequestSpill erased;
  final List<FetchRequest> canaries = new ArrayList<>();
  long stored;
  long matched;
  long unseen;
  long skippedRows;
  long unlisted;
  final List<Advice> warnings = new ArrayList<>();
  @Nullable String storedExample;
  @Nullable String listedExample;
  @Nullable Instant exportTime;

  private final List<String> unreadable = new ArrayList<>();
  private final RegisteredSource registeredSource;
  private final Workspace workspace;
  private final Spill held;

  IdOverlap(RegisteredSource registeredSource, Workspace workspace) {
    this.registeredSource = registeredSource;
    this.workspace = workspace;
    this.candidates = new FetchRequestSpill(workspace);
    this.erased = new FetchRequestSpill(workspace);
    this.held = workspace.spill();
  }

  /** Sets the erased records apart, which need no word from the source. */
  void readStore(ForeignSink sink, String name) {
    ErasedKeys barred = new ErasedKeys(registeredSource.ledger());
    try (Progress.Task task = workspace.progress().start(name + ": reading", -1);
        Spill found = workspace.spill()) {
      sink.store()
          .scan(
              raw -> {
                storedExample = storedExample == null ? raw : storedExample;
                sink.idOf(raw)
                    .ifPresentOrElse(
                        id -> {
                          Hash key = registeredSource.ledger().keyOf(id);
                          Payloads.add(barred.contains(key) ? found : held, key, Payloads.of(id));
                        },
                        () -> skippedRows++);
                task.advance(1);
              });
      Cursor rows = found.read();
      for (List<FetchRequest> page = distinct(rows); !page.isEmpty(); page = distinct(rows)) {
        page.forEach(erased::add);
      }
    }
  }

  /** Comes after {@link #readStore}, so that a record created meanwhile is no candidate. */
  void compare() {
    try (Spill listed = workspace.spill()) {
      if (registeredSource instanceof RegisteredSource.Pulled pulled && held.count() > 0) {
        list(pulled.pull().source(), listed);
      }
      Cursor inStore = held.read();
      SortedKeys inSource = new SortedKeys(listed);
      for (List<FetchRequest> page :
          Pagination.<FetchRequest, Hash>pages(
              Hash.ZERO, after -> distinct(inStore), FetchRequest::key)) {
        Map<Hash, LedgerRecord> known =
            registeredSource
                .ledger()
                .read(
                    transaction ->
                        transaction.records().find(page.stream().map(FetchRequest::key).toList()));
        page.forEach(one -> sort(one, known.get(one.key()), inSource.test(one.key())));
      }
    }
  }

  private void list(Source source, Spill listed) {
    try (Progress.Task task =
        workspace.progress().start(registeredSource.name() + ": listing", -1)) {
      Source.Listing listing =
          new Source.Listing() {
            @Override
            public synchronized void add(String id, @Nullable String version) {
              listedExample = listedExample == null ? id : listedExample;
              listed.add(registeredSource.ledger().keyOf(id), 0);
              task.advance(1);
            }

            @Override
            public void checkpoint(String resumeAt) {}

            @Override
            public void asOf(Instant time) {
              readsExport(time);
            }

            @Override
            public synchronized void warn(Advice warning) {
              warnings.add(warning);
            }

            @Override
            public synchronized void unreadable(String idPrefix, Problem why) {
              unreadable.add(idPrefix);
              warn(Advice.of(why));
            }
          };
      source
          .partitions()
          .ifPresentOrElse(
              partitions ->
                  workspace.inParallel(
                      partitions.names(), part -> partitions.list(part, null, listing)),
              () -> source.list(null, listing));
    }
  }

  /** An older export lacks what was added since, and those records would pass for ghosts. */
  synchronized void readsExport(Instant exact) {
    Instant time = exact.truncatedTo(ChronoUnit.MILLIS);
    registeredSource
        .ledger()
        .read(
            transaction -> {
              transaction.exportTimes().requireCurrent(time);
              return true;
            });
    if (exportTime != null && time.isBefore(exportTime)) {
      throw Problem.failed(
          "The export of source '%s' was replaced by an older one during the audit."
              .formatted(registeredSource.name()),
          "Put a newer export in its place, then audit again.");
    }
    exportTime = time;
  }

  private static List<FetchRequest> distinct(Cursor cursor) {
    List<FetchRequest> page = new ArrayList<>();
    while (page.size() < Pagination.SIZE && cursor.nextDistinct()) {
      page.add(new FetchRequest(cursor.key(), Payloads.text(cursor.payload()), SourceVersion.NONE));
    }
    return page;
  }

  private void sort(FetchRequest one, @Nullable LedgerRecord record, boolean listed) {
    stored++;
    boolean pulled = registeredSource instanceof RegisteredSource.Pulled;
    matched += (pulled ? listed : record != null) ? 1 : 0;
    if (settledCause(registeredSource, record).isPresent()) {
      candidates.add(one);
    } else if (!listed && unreadable.stream().anyMatch(one.id()::startsWith)) {
      unlisted++;
    } else if (pulled && !listed) {
      candidates.add(one);
    } else if (!pulled && record == null) {
      unseen++;
    } else if (canaries.size() < CANARIES) {
      canaries.add(one);
    }
  }

  /** The cause of a deletion that no source can overturn, and that so needs no probe. */
  static Optional<DeletionCause> settledCause(
      RegisteredSource registeredSource, @Nullable LedgerRecord record) {
    return Optional.ofNullable(record)
        .filter(known -> !known.isLive())
        .map(LedgerRecord::witness)
        .map(Witness::cause)
        .filter(
            cause ->
                registeredSource instanceof RegisteredSource.Pushed
                    || cause == DeletionCause.OPERATOR
                    || cause == DeletionCause.ERASURE);
  }

  @Override
  public void close() {
    try (held;
        erased) {
      candidates.close();
    }
  }
}
