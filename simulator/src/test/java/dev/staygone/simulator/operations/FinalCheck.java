package dev.staygone.simulator.operations;

import dev.staygone.review.ReviewFilter;
import dev.staygone.simulator.Invariant;
import dev.staygone.window.Status;
import java.time.Duration;
import java.util.List;

/** The end of a run: every fault is mended, and the stores must come to match the sources. */
final class FinalCheck {
  private final World world;

  private FinalCheck(World world) {
    this.world = world;
  }

  static void play(World world) {
    FinalCheck check = new FinalCheck(world);
    world.commands.report();
    check.mend();
    check.catchUp();
    check.check();
  }

  private void mend() {
    world.stop();
    world.onCall.unreachable = false;
    world.adopted.store.down = false;
    for (SimStore store : world.stores) {
      store.trouble = SimStore.Trouble.NONE;
      if (store.name == null) {
        world.config.name(store);
      }
    }
    for (Upstream source : world.upstreams) {
      world.sources.mend(source);
      if (!source.configured) {
        world.config.putBack(source);
      }
    }
    world.commands.retireAgain();
    world.backups.registerAll();
  }

  private void catchUp() {
    if (world.adopted.store.configured && !world.upstreams.get(0).isPulled()) {
      // A writer has no max_staleness here, so only the pipeline can end old text.
      world.adopted.runPipeline();
    }
    world.pass(ProductProcess.WINDOW.limit());
    for (Upstream source : world.upstreams) {
      source.origin.publish(world.clock.instant());
      if (source.isPulled()) {
        world.commands.reconcile(source);
      } else {
        world.sources.sendAll(source);
      }
    }
    world.work();
    for (Upstream source : world.upstreams) {
      List<String> missing = world.losses.missing(source);
      if (!missing.isEmpty() && source.isPulled()) {
        world.verdicts.requirePage(source, "a sink lacks " + missing + ", which the source has");
      }
      // A halt that leaves no canary wants a second approval.
      world.commands.review(source);
      world.commands.review(source);
    }
    // What a pause kept out comes with the next sync.
    boolean incomplete =
        world.upstreams.stream().anyMatch(source -> !world.losses.missing(source).isEmpty());
    if (incomplete || !world.product().operations.status().current().allMet()) {
      world.upstreams.stream().filter(Upstream::isPulled).forEach(world.commands::reconcile);
      world.pass(Duration.ofHours(1));
      world.work();
      world.upstreams.forEach(world.commands::review);
    }
  }

  private void check() {
    world.verdicts.checkSettled();
    world.commands.checkReceipts();
    for (Upstream source : world.upstreams) {
      List<String> missing = world.losses.missing(source);
      if (!missing.isEmpty()) {
        world
            .product()
            .operations
            .review()
            .list(ReviewFilter.ALL, null)
            .forEach(item -> world.note(item.toString()));
        throw Invariant.LOST.violated("with every fault mended, a sink lacks " + missing);
      }
    }
    Status status = world.product().operations.status().current();
    if (status.needsPerson()) {
      throw Invariant.STUCK.violated(
          "with every fault mended, a person is still needed: " + status);
    }
  }
}
