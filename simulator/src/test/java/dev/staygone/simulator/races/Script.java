package dev.staygone.simulator.races;

import static org.assertj.core.api.Assertions.assertThat;

import dev.staygone.reconcile.Reconciler;
import dev.staygone.review.ReviewFilter;
import dev.staygone.review.ReviewItem;
import dev.staygone.review.ReviewKey;
import dev.staygone.simulator.SeededRandom;
import dev.staygone.spi.FetchAnswer;
import dev.staygone.spi.Source;
import dev.staygone.sync.ChangeListReader;
import dev.staygone.sync.PullSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The simulator's world with no faults, in which a test decides who goes when. */
final class Script implements AutoCloseable {
  static final String SOURCE = "wiki";

  final Scheduler scheduler = new Scheduler(new SeededRandom(0));
  final SimInstallation site = new SimInstallation(scheduler);
  final Operators operators = new Operators(site);
  final SimSource source;
  final PulledScenario cast;

  /** Whether the source answers every fetch with an error. */
  boolean failing;

  /** Whether a pass that has begun must wait before it lists. */
  boolean listingHeld;

  private final Map<Job, Stall> stalls = new HashMap<>();

  /** A job that has the source's answer about one record, and has yet to receive it. */
  final class Stall {
    private final String id;
    private int answersBefore;
    private boolean released;

    private Stall(String id, int answersBefore) {
      this.id = id;
      this.answersBefore = answersBefore;
    }

    void release() {
      released = true;
      proceed();
    }
  }

  /** The source has a feed and the records a, b and c, of which the ledger knows nothing yet. */
  Script(boolean trustsRecreation, boolean listsTrash) {
    this(trustsRecreation, listsTrash, List.of("a", "b", "c"));
  }

  Script(boolean trustsRecreation, boolean listsTrash, List<String> ids) {
    var shape =
        new SourceShape(
            SourceShape.Events.ALL,
            false,
            false,
            false,
            false,
            true,
            true,
            listsTrash,
            true,
            0,
            0,
            new Source.Traits(1, false));
    source = new SimSource(scheduler, shape, ids);
    source.truth.ids().forEach(this::edit);
    Duration cadence = Duration.ofHours(2);
    cast =
        new PulledScenario(
            site,
            source,
            new PullSettings(
                new Stalling(),
                trustsRecreation,
                false,
                cadence,
                listsTrash ? cadence : null,
                new PullSettings.Cap(1, 0)));
  }

  void edit(String id) {
    source.change(id, source.truth.edited(id));
  }

  void become(String id, SourceTruth.Presence presence) {
    source.change(id, source.truth.of(id).now().with(presence));
  }

  ObservedRecord ledgerHas(String id) {
    return site.observed.of(id).now();
  }

  /** Leaves out dead letters, since some of the source's pages are broken. */
  List<ReviewItem> waiting() {
    return site.command()
        .review()
        .list(ReviewFilter.ALL, null)
        .filter(item -> item.kind() != ReviewKey.Kind.DEAD_LETTER)
        .toList();
  }

  void run(Consumer<Job> work) {
    scheduler.start("job", work);
    proceed();
  }

  void sync() {
    run(job -> site.command().sources().sync(SOURCE));
  }

  void reconcile() {
    new Reconciler(cast.mirror.run(site.workspace), () -> {}).everything();
  }

  void readChanges() {
    ChangeListReader.read(cast.mirror.run(site.workspace), source.feed);
  }

  /** Runs a job up to one of its answers about this record. */
  Stall stall(String id, int answersBefore, Consumer<Job> work) {
    Stall stall = new Stall(id, answersBefore);
    run(
        job -> {
          stalls.put(job, stall);
          work.accept(job);
        });
    assertThat(stall.answersBefore).as("the job has come to that answer").isNegative();
    return stall;
  }

  private void proceed() {
    while (scheduler.turn()) {
      // Until each job has ended or stalled.
    }
  }

  @Override
  public void close() {
    site.close();
  }

  private final class Stalling implements Source {
    @Override
    public void fetch(List<String> ids, Answers answers) {
      source.fetch(
          ids,
          (id, answer) -> {
            Stall stall = stalls.get(scheduler.running());
            if (stall != null && stall.id.equals(id) && stall.answersBefore-- == 0) {
              scheduler.await(() -> stall.released);
            }
            answers.accept(id, failing ? new FetchAnswer.Unknown("HTTP 503") : answer);
          });
    }

    @Override
    public void list(String resumeAt, Listing listing) {
      scheduler.await(() -> !listingHeld);
      source.list(resumeAt, listing);
    }

    @Override
    public Identity identity() {
      return source.identity();
    }

    @Override
    public Traits traits() {
      return source.traits();
    }

    @Override
    public Optional<ChangeList> changeList() {
      return source.changeList();
    }
  }
}
