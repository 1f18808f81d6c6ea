package dev.staygone.testkit.sim;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Delivery;
import dev.staygone.engine.RunReport;
import dev.staygone.feed.FeedRead;
import dev.staygone.feed.TrashRead;
import dev.staygone.mirror.Mirror;
import dev.staygone.reconcile.Cycle;
import dev.staygone.reconcile.PassReport;
import dev.staygone.reconcile.Reconciler;
import dev.staygone.reconcile.Rotation;
import dev.staygone.reconcile.Suspects;
import dev.staygone.review.Filter;
import dev.staygone.review.Item;
import dev.staygone.sync.Changes;
import dev.staygone.sync.Pull;
import dev.staygone.sync.Run;
import dev.staygone.window.Proof;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pulled source, its readers and its reconcilers. */
final class PulledCast implements Cast {
  private static final String NAME = "wiki";
  private static final Duration CADENCE = Duration.ofHours(2);
  private static final int SETTLING_ROUNDS = 6;

  final SimSource source;
  final Mirror.Pulled mirror;

  private final Installation site;
  private final Scheduler scheduler;
  private final Dice dice;
  private final PulledOracle oracle;
  private final double readers;
  private final double focus;

  static PulledCast random(Installation site) {
    Dice dice = site.scheduler.dice;
    SourceShape shape = SourceShape.random(dice);
    // Keys are hashes of the IDs, so other IDs put the records in another order.
    int first = dice.between(1, 990);
    List<String> ids =
        IntStream.range(first, first + dice.between(2, 5))
            .mapToObj(n -> "wiki-%03d".formatted(n))
            .toList();
    SimSource source = new SimSource(site.scheduler, shape, ids);
    ids.stream()
        .filter(id -> dice.chance(0.75))
        .forEach(id -> source.change(id, source.truth.edited(id)));
    Pull pull =
        new Pull(
            source,
            dice.chance(0.7),
            dice.chance(0.1),
            CADENCE,
            shape.listsTrash() ? CADENCE : null,
            new Pull.Cap(dice.pick(List.of(1, 2, 100, 100, 100)), 0));
    site.scheduler.log(
        shape + ", trusts recreation: " + pull.trustsRecreation() + ", " + pull.cap());
    return new PulledCast(site, source, pull);
  }

  PulledCast(Installation site, SimSource source, Pull pull) {
    this.site = site;
    this.scheduler = site.scheduler;
    this.dice = scheduler.dice;
    this.source = source;
    this.readers = dice.pick(List.of(0.3, 0.6, 0.9));
    this.focus = dice.pick(List.of(0.4, 0.8, 0.9));
    this.mirror =
        new Mirror.Pulled(
            "sim",
            site.ledger.source(NAME, true, site.policy()),
            Installation.WINDOW,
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
    return dice.chance(focus) ? ids.get(0) : dice.pick(ids);
  }

  @Override
  public void stir() {
    if (dice.chance(0.3)) {
      source.feed.stir();
    }
    if (source.shape.bulk() && scheduler.jobs() == 0 && dice.chance(0.5)) {
      // A pass reads in bulk only where many records have changed.
      source.truth.ids().forEach(id -> source.change(id, source.truth.edited(id)));
    } else if (dice.chance(0.8)) {
      // While jobs are under way, mostly the record that they are about.
      boolean again = scheduler.jobs() > 0 && !source.lastChanged().isEmpty() && dice.chance(0.8);
      String id = again ? source.lastChanged() : someId();
      source.change(id, source.truth.next(id));
    }
  }

  /**
   * Whole commands spend most of their steps far from the source, so most jobs are one part of one.
   */
  @Override
  public void startJob() {
    int roll = dice.between(0, 99);
    if (source.shape.trash() && dice.chance(0.15)) {
      start("trash", job -> TrashRead.of(run(), source.trash().orElseThrow(), () -> {}));
    } else if (source.shape.hasEvents() && dice.chance(readers)) {
      start("changes", job -> readChanges());
    } else if (roll < 55) {
      start("pass", this::pass);
    } else if (roll < 80) {
      start("turn", job -> takeTurn());
    } else if (roll < 94) {
      start("sync", job -> site.engine().sync(NAME));
    } else if (roll < 99) {
      start(
          "reconcile",
          job -> passed(job, reportOf(site.engine().reconcile(NAME, false)).reconcile()));
    } else {
      start("dry-run", job -> site.engine().reconcile(NAME, true));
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

  private Run run() {
    return mirror.run(site.workspace);
  }

  private void readChanges() {
    Run run = run();
    Pull.Feeding feeding = run.pull().feeding();
    if (feeding != null) {
      new FeedRead(run, feeding, () -> {}).read(Duration.ZERO);
    } else {
      Changes.read(run, source.feed);
      new Suspects(run).confirm();
    }
  }

  private void takeTurn() {
    Run run = run();
    new Reconciler(run, () -> {}).whatIsDue(dice.pick(List.of(Cycle.Retry.values())));
    new Rotation(run).probeWhatIsDue(() -> {});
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
        provenAsOf(new Delivery(site.ledger, List.of(), Page::process, site.workspace)));
    long time = provenAsOf(site.delivery);
    site.sinks.forEach(one -> oracle.provenIn(one.sink, time));
    return time;
  }

  private long provenAsOf(Delivery delivery) {
    Instant proven =
        mirror.ledger().read(tables -> Proof.read(mirror, tables, delivery)).provenAsOf();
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
      scheduler.finish("sync", job -> last.add(reportOf(site.command().sync(NAME))));
      List<Item> waiting = waiting();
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
    throw Check.STUCK.violated(
        "the source is not proven and at rest after " + SETTLING_ROUNDS + " syncs: " + last);
  }

  private List<Item> waiting() {
    return site.command()
        .waiting(new Filter(NAME, null, null, null, null), null)
        .filter(this::needsApproval)
        .toList();
  }

  private void approve(List<Item> items) {
    for (Item item : items) {
      scheduler.finish("approve", job -> new Operators(site).decide(job, item, true, job.started));
    }
  }

  private boolean needsApproval(Item item) {
    return switch (item.kind()) {
      case HALT, PAUSE -> true;
      case HOLD -> !oracle.isOperatorDeleted(requireNonNull(item.id()));
      case UNKNOWN, DEAD_LETTER -> false;
    };
  }
}
