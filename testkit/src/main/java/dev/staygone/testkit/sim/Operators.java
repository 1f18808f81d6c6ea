package dev.staygone.testkit.sim;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.erase.Erasures;
import dev.staygone.ledger.Operator;
import dev.staygone.review.Filter;
import dev.staygone.review.Item;
import dev.staygone.review.ReviewKey;
import dev.staygone.spi.Names;
import java.util.ArrayList;
import java.util.List;

/** People who delete, restore and review, with no regard for what else is running. */
final class Operators {
  private static final Operator OPERATOR = new Operator("sam", null);

  private final Installation site;
  private final Scheduler scheduler;
  private final Dice dice;

  Operators(Installation site) {
    this.site = site;
    this.scheduler = site.scheduler;
    this.dice = scheduler.dice;
  }

  void startJob(Cast cast) {
    String id = cast.someId();
    if (dice.chance(0.12)) {
      scheduler.start("delete-" + id, job -> delete(job, cast.name(), id));
    } else if (dice.chance(site.observed.of(id).now().isDeleted() ? 0.5 : 0.1)) {
      scheduler.start("restore-" + id, job -> restore(job, cast.name(), id));
    } else {
      scheduler.start("review", job -> review(job, cast.name()));
    }
  }

  /** Erases a record, or carries on with what is pending. Half of these jobs crash part-way. */
  void startErasure(Cast cast) {
    String id = cast.someId();
    boolean fresh = dice.chance(0.6);
    int crashesIn = dice.chance(0.5) ? dice.between(1, 60) : 0;
    scheduler.start(
        fresh ? "erase-" + id : "sweep",
        job -> {
          job.crashesIn = crashesIn;
          if (fresh) {
            erase(job, cast.name(), id);
          } else {
            site.erasures().resume();
          }
        });
  }

  void erase(Job job, String source, String id) {
    Erasures erasures = site.erasures();
    job.intend(new Intent.Erase(source, id));
    erasures.request(erasures.byIds(source, List.of(id)), OPERATOR);
    erasures.resume();
  }

  void delete(Job job, String source, String id) {
    job.intend(new Intent.Delete(id));
    site.engine().delete(source, id, null, OPERATOR);
  }

  void restore(Job job, String source, String id) {
    job.intend(new Intent.Restore(id));
    site.engine().restore(source, id, OPERATOR);
  }

  private void review(Job job, String source) {
    List<Item> items = new ArrayList<>();
    scheduler.aside(
        () ->
            site.command()
                .waiting(new Filter(source, null, null, null, null), null)
                .forEach(items::add));
    long seenAt = scheduler.log("sees " + items.size() + " items");
    if (!items.isEmpty()) {
      scheduler.slowStep("makes up its mind");
      Item item = dice.pick(items);
      decide(job, item, item.kind() == ReviewKey.Kind.PAUSE || dice.chance(0.75), seenAt);
    }
  }

  void decide(Job job, Item item, boolean approve, long seenAt) {
    String id = requireNonNullElse(item.id(), "");
    scheduler.log(
        (approve ? "approves " : "dismisses ")
            + Names.of(item.kind())
            + " "
            + item.reason()
            + " "
            + id);
    job.intend(
        switch (item.kind()) {
          case HOLD -> approve ? new Intent.Approve(id, seenAt) : new Intent.DismissHold(id);
          case UNKNOWN -> approve ? new Intent.Delete(id) : new Intent.DropQuestion(id);
          case HALT, PAUSE, DEAD_LETTER -> new Intent.Oversee();
        });
    site.engine().decide(approve, List.of(item.key().toString()), OPERATOR);
  }
}
