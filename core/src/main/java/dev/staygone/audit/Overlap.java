package dev.staygone.audit;

import dev.staygone.gate.Cause;
import dev.staygone.gate.Witness;
import dev.staygone.ledger.ErasedKeys;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.ledger.Paged;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.Version;
import dev.staygone.mirror.Mirror;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.spi.Progress;
import dev.staygone.spi.Source;
import dev.staygone.spill.Cursor;
import dev.staygone.spill.Payloads;
import dev.staygone.spill.SortedKeys;
import dev.staygone.spill.Spill;
import dev.staygone.sync.QuestionSpill;
import dev.staygone.sync.Workspace;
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
final class Overlap implements AutoCloseable {
  private static final int CANARIES = 64;

  final QuestionSpill candidates;
  final QuestionSpill erased;
  final List<Question> canaries = new ArrayList<>();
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
  private final Mirror mirror;
  private final Workspace workspace;
  private final Spill held;

  Overlap(Mirror mirror, Workspace workspace) {
    this.mirror = mirror;
    this.workspace = workspace;
    this.candidates = new QuestionSpill(workspace);
    this.erased = new QuestionSpill(workspace);
    this.held = workspace.spill();
  }

  /** Sets the erased records apart, which need no word from the source. */
  void readStore(Foreign sink, String name) {
    ErasedKeys barred = new ErasedKeys(mirror.ledger());
    try (Progress.Task task = workspace.progress().start(name + ": reading", -1);
        Spill found = workspace.spill()) {
      sink.store()
          .scan(
              raw -> {
                storedExample = storedExample == null ? raw : storedExample;
                sink.idOf(raw)
                    .ifPresentOrElse(
                        id -> {
                          Hash key = mirror.ledger().keyOf(id);
                          Payloads.add(barred.contains(key) ? found : held, key, Payloads.of(id));
                        },
                        () -> skippedRows++);
                task.advance(1);
              });
      Cursor rows = found.read();
      for (List<Question> page = distinct(rows); !page.isEmpty(); page = distinct(rows)) {
        page.forEach(erased::add);
      }
    }
  }

  /** Comes after {@link #readStore}, so that a record created meanwhile is no candidate. */
  void compare() {
    try (Spill listed = workspace.spill()) {
      if (mirror instanceof Mirror.Pulled pulled && held.count() > 0) {
        list(pulled.pull().source(), listed);
      }
      Cursor inStore = held.read();
      SortedKeys inSource = new SortedKeys(listed);
      for (List<Question> page :
          Paged.<Question, Hash>pages(Hash.ZERO, after -> distinct(inStore), Question::key)) {
        Map<Hash, LedgerRecord> known =
            mirror
                .ledger()
                .read(tables -> tables.records().find(page.stream().map(Question::key).toList()));
        page.forEach(one -> sort(one, known.get(one.key()), inSource.test(one.key())));
      }
    }
  }

  private void list(Source source, Spill listed) {
    try (Progress.Task task = workspace.progress().start(mirror.name() + ": listing", -1)) {
      Source.Listing listing =
          new Source.Listing() {
            @Override
            public synchronized void add(String id, @Nullable String version) {
              listedExample = listedExample == null ? id : listedExample;
              listed.add(mirror.ledger().keyOf(id), 0);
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
          .parts()
          .ifPresentOrElse(
              parts -> workspace.sideBySide(parts.names(), part -> parts.list(part, null, listing)),
              () -> source.list(null, listing));
    }
  }

  /** An older export lacks what was added since, and those records would pass for ghosts. */
  synchronized void readsExport(Instant exact) {
    Instant time = exact.truncatedTo(ChronoUnit.MILLIS);
    mirror
        .ledger()
        .read(
            tables -> {
              tables.exports().requireCurrent(time);
              return true;
            });
    if (exportTime != null && time.isBefore(exportTime)) {
      throw Problem.failed(
          "The export of source '%s' was replaced by an older one during the audit."
              .formatted(mirror.name()),
          "Put a newer export in its place, then audit again.");
    }
    exportTime = time;
  }

  private static List<Question> distinct(Cursor cursor) {
    List<Question> page = new ArrayList<>();
    while (page.size() < Paged.SIZE && cursor.nextDistinct()) {
      page.add(new Question(cursor.key(), Payloads.text(cursor.payload()), Version.NONE));
    }
    return page;
  }

  private void sort(Question one, @Nullable LedgerRecord record, boolean listed) {
    stored++;
    boolean pulled = mirror instanceof Mirror.Pulled;
    matched += (pulled ? listed : record != null) ? 1 : 0;
    if (settledCause(mirror, record).isPresent()) {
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
  static Optional<Cause> settledCause(Mirror mirror, @Nullable LedgerRecord record) {
    return Optional.ofNullable(record)
        .filter(known -> !known.isLive())
        .map(LedgerRecord::witness)
        .map(Witness::cause)
        .filter(
            cause ->
                mirror instanceof Mirror.Pushed
                    || cause == Cause.OPERATOR
                    || cause == Cause.ERASURE);
  }

  @Override
  public void close() {
    try (held;
        erased) {
      candidates.close();
    }
  }
}
