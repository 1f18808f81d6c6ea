package dev.staygone.simulator.races;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.UnconfirmedDeletions;
import dev.staygone.deliver.Delivery;
import dev.staygone.engine.RunReport;
import dev.staygone.feed.FeedRead;
import dev.staygone.feed.TrashRead;
import dev.staygone.reconcile.BucketSchedule;
import dev.staygone.reconcile.PassReport;
import dev.staygone.reconcile.ProbeRotation;
import dev.staygone.reconcile.Reconciler;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.review.ReviewFilter;
import dev.staygone.review.ReviewItem;
import dev.staygone.simulator.Invariant;
import dev.staygone.simulator.SeededRandom;
import dev.staygone.sync.ChangeListReader;
import dev.staygone.sync.PullRun;
import dev.staygone.sync.PullSettings;
import dev.staygone.window.Proof;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pulled source, its readers and its reconcilers. */
final class PulledScenario implements Scenario {
  private static final String NAME = "wiki";
  private static final Duration CADENCE = Duration.ofHours(2);
  private static final int SETTLING_ROUNDS = 6;

  final SimSource source;
  final RegisteredSource.Pulled mirror;

  private final SimInstallation site;
  private final Scheduler scheduler;
  private final SeededRandom random;
  private final PulledOracle oracle;
  private final double readers;
  private final double focus;

  static PulledScenario random(SimInstallation site) {
    SeededRandom random = site.scheduler.dice;
    SourceShape shape = SourceShape.random(random);
    // Keys are hashes of the IDs, so other IDs put the records in another order.
    int first = random.between(1, 990);
    List<String> ids =
        IntStream.range(first, first + random.between(2, 5))
            .mapToObj(n -> "wiki-%03d".formatted(n))
            .toList();
    SimSource source = new SimSource(site.scheduler, shape, ids);
    ids.stream()
        .filter(id -> random.chance(0.75))
        .forEach(id -> source.change(id, source.truth.edited(id)));
    PullSettings pull =
        new PullSettings(
            source,
            random.chance(0.7),
            random.chance(0.1),
            CADENCE,
            shape.listsTrash() ? CADENCE : null,
            new PullSettings.Cap(random.pick(List.of(1, 2, 100, 100, 100)), 0));
    site.scheduler.log(
        shape + ", trusts recreation: " + pull.trustsRecreation() + ", " + pull.cap());
    return new PulledScenario(site, source, pull);
  }

  PulledScenario(SimInstallation site, SimSource source, PullSettings pull) {
    this.site = site;
    this.scheduler = site.scheduler;
    this.random = scheduler.dice;
    this.source = source;
    this.readers = random.pick(List.of(0.3, 0.6, 0.9));
    this.focus = random.pick(List.of(0.4, 0.8, 0.9));
    this.mirror =
        new RegisteredSource.Pulled(
            "sim",
            site.ledger.source(NAME, true, site.policy()),
            SimInstallation.WINDOW,
            pull,
            Duration.ofSeconds(1));
    this.oracle = new PulledOracle(scheduler, source, site.observed, pull.trustsRecreation());
    site.add(mirror, oracle::committed);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String someId() {
    List<String> ids = source.truth.ids();
    return random.chance(focus) ? ids.get(0) : random.pick(ids);
  }

  @Override
  public void stir() {
    if (random.chance(0.3)) {
      source.feed.stir();
    }
    if (source.shape.bulk() && scheduler.jobs() == 0 && random.chance(0.5)) {
      // A pass reads in bulk only where many records have changed.
      source.truth.ids().forEach(id -> source.change(id, source.truth.edited(id)));
    } else if (random.chance(0.8)) {
      // While jobs are under way, mostly the record that they are about.
      boolean again = scheduler.jobs() > 0 && !source.lastChanged().isEmpty() && random.chance(0.8);
      String id = again ? source.lastChanged() : someId();
      source.change(id, source.truth.next(id));
    }
  }

  /**
   * Whole commands spend most of their steps far from the source, so most jobs are one part of one.
   */
  @Override
  public void startJob() {
    int roll = random.between(0, 99);
    if (source.shape.trash() && random.chance(0.15)) {
      start("trash", job -> TrashRead.of(run(), source.trash().orElseThrow(), () -> {}));
    } else if (source.shape.hasEvents() && random.chance(readers)) {
      start("changes", job -> readChanges());
    } else if (roll < 55) {
      start("pass", this::pass);
    } else if (roll < 80) {
      start("turn", job -> takeTurn());
    } else if (roll < 94) {
      start("sync", job -> site.operations().sources().sync(NAME));
    } else if (roll < 99) {
      start(
          "reconcile",
          job ->
              passed(
                  job, reportOf(site.operations().sources().reconcile(NAME, false)).reconcile()));
    } else {
      start("dry-run", job -> site.operations().sources().reconcile(NAME, true));
    }
  }

  private void start(String name, Consumer<Job> work) {
    scheduler.start(
        name,
        job -> {
          work.accept(job);
          if (!name.equals("changes")) {
            scheduler.aside(this::checkProof);
          }
        });
  }

  private PullRun run() {
    return mirror.run(site.workspace);
  }

  private void readChanges() {
    PullRun run = run();
    PullSettings.FeedSettings settings = run.pull().feedSettings();
    if (settings != null) {
      new FeedRead(run, settings, () -> {}).read(Duration.ZERO);
    } else {
      ChangeListReader.read(run, source.feed);
      new UnconfirmedDeletions(run).confirm();
    }
  }

  private void takeTurn() {
    PullRun run = run();
    new Reconciler(run, () -> {}).whatIsDue(random.pick(List.of(BucketSchedule.Retry.values())));
    new ProbeRotation(run).probeWhatIsDue(() -> {});
  }

  void pass(Job job) {
    passed(job, new Reconciler(run(), () -> {}).everything().orElse(null));
  }

  private void passed(Job job, @Nullable PassReport pass) {
    if (pass != null && pass.complete()) {
      scheduler.log("completes a pass");
      oracle.passed(job);
    }
  }

  private static RunReport.Source reportOf(RunReport report) {
    return requireNonNull(report.sources().get(NAME));
  }

  /** Returns the time that is proven, sinks included. */
  long checkProof() {
    oracle.provenInLedger(
        provenAsOf(new Delivery(site.ledger, List.of(), SimContent::process, site.workspace)));
    long time = provenAsOf(site.delivery);
    site.sinks.forEach(one -> oracle.provenIn(one.sink, time));
    return time;
  }

  private long provenAsOf(Delivery delivery) {
    Instant proven =
        mirror.ledger().read(transaction -> Proof.read(mirror, transaction, delivery)).provenAsOf();
    return proven == null ? 0 : proven.toEpochMilli();
  }

  @Override
  public void settle() {
    source.feed.catchUp();
    long calm = scheduler.clock.millis();

    List<RunReport.Source> last = new ArrayList<>();
    for (int round = 0; round < SETTLING_ROUNDS; round++) {
      scheduler.clock.advance(CADENCE.toMillis());
      last.clear();
      scheduler.finish("sync", job -> last.add(reportOf(site.command().sources().sync(NAME))));
      List<ReviewItem> waiting = waiting();
      if (waiting.isEmpty()
          && !last.isEmpty()
          && last.get(0).status() == RunReport.Status.OK
          && checkProof() > calm) {
        oracle.checkConverged();
        return;
      }
      approve(waiting);
      // A halt that has run out of canaries since it was raised asks for a second approval.
      approve(waiting());
    }
    throw Invariant.STUCK.violated(
        "the source is not proven and at rest after " + SETTLING_ROUNDS + " syncs: " + last);
  }

  private List<ReviewItem> waiting() {
    return site.command()
        .review()
        .list(new ReviewFilter(NAME, null, null, null, null), null)
        .filter(this::needsApproval)
        .toList();
  }

  private void approve(List<ReviewItem> items) {
    for (ReviewItem item : items) {
      scheduler.finish("approve", job -> new Operators(site).decide(job, item, true, job.started));
    }
  }

  private boolean needsApproval(ReviewItem item) {
    return switch (item.kind()) {
      case HALT, PAUSE -> true;
      case HOLD -> !oracle.isOperatorDeleted(requireNonNull(item.id()));
      case UNKNOWN, DEAD_LETTER -> false;
    };
  }
}
