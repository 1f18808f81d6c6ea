package dev.staygone.review;

import static java.util.Objects.requireNonNull;

import dev.staygone.deliver.Destination;
import dev.staygone.gate.Reason;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Halt;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.Judgement;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.Question;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.Tables;
import dev.staygone.ledger.Tally;
import dev.staygone.ledger.Transaction;
import dev.staygone.ledger.Version;
import dev.staygone.mirror.Mirror;
import dev.staygone.mirror.Mirrors;
import dev.staygone.reconcile.HaltDecisions;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.sync.Counts;
import dev.staygone.sync.Run;
import dev.staygone.sync.Workspace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out one person's decision on any number of items. */
public final class Deciding {
  /** Held pictures are in memory until their transaction commits. */
  private static final int HOLDS_AT_ONCE = 200;

  private static final int LISTED = 1000;

  private final Mirrors mirrors;
  private final List<Destination> destinations;
  private final Workspace workspace;
  private final Operator operator;
  private final boolean approve;
  private final List<Item> holds = new ArrayList<>();
  private final Map<ReviewKey, Shown> shown = new LinkedHashMap<>();
  private final List<Decided> decided = new ArrayList<>();
  private final Tally tally = new Tally();
  private final List<Advice> problems = new ArrayList<>();
  private long total;

  public Deciding(
      Mirrors mirrors,
      List<Destination> destinations,
      Workspace workspace,
      Operator operator,
      boolean approve) {
    this.mirrors = mirrors;
    this.destinations = destinations;
    this.workspace = workspace;
    this.operator = operator;
    this.approve = approve;
  }

  /** One item's result. */
  public record Decided(ReviewKey key, @Nullable String id, Result result) {}

  /**
   * What a decision did.
   *
   * @param counts of records, which for a halt are many
   * @param items the first thousand
   */
  public record Report(long decided, Counts counts, List<Decided> items, List<Advice> problems) {
    public Report with(List<Advice> more) {
      return new Report(
          decided, counts, items, Stream.concat(problems.stream(), more.stream()).toList());
    }
  }

  /** Changes nothing unless every key names an item that can take this decision. */
  public Report byKeys(List<String> keys) {
    ReviewQueue queue = new ReviewQueue(mirrors, destinations);
    keys.stream()
        .map(Shown::parse)
        .forEach(
            one ->
                shown.merge(one.key(), one, (first, next) -> first.mark() == null ? next : first));
    List<Item> items = shown.keySet().stream().map(queue::find).toList();
    for (Item item : items) {
      SourceLedger source = mirrors.named(item.source()).ledger();
      if (source.read(tables -> isOutdated(item, source, tables))) {
        throw requireNonNull(shown.get(item.key())).refusal();
      }
    }
    items.forEach(this::refuseDismissedPause);
    return decide(items.stream());
  }

  /** Leaves alone whatever arrives meanwhile, since the person has not seen it. */
  public Report byFilter(Filter filter, Instant now) {
    return decide(
        new ReviewQueue(mirrors, destinations)
            .items(filter.holdsUnlessNamed(), null)
            .filter(item -> !item.since().isAfter(now)));
  }

  private Report decide(Stream<Item> items) {
    items.forEachOrdered(
        item -> {
          if (!holds.isEmpty()
              && (holds.size() == HOLDS_AT_ONCE
                  || item.kind() != ReviewKey.Kind.HOLD
                  || !holds.get(0).source().equals(item.source()))) {
            decideHolds();
          }
          Mirror mirror = mirrors.named(item.source());
          switch (item.kind()) {
            case HOLD -> holds.add(item);
            case HALT -> note(item, decideHalt((Mirror.Pulled) mirror, item));
            case PAUSE -> {
              refuseDismissedPause(item);
              mirror.ledger().write(tx -> tx.stopConditions().resume(operator));
              note(item, Result.RESUMED);
            }
            case UNKNOWN -> note(item, mirror.ledger().write(tx -> decideUnknown(tx, item)));
            case DEAD_LETTER -> note(item, mirror.ledger().write(tx -> decideDeadLetter(tx, item)));
          }
        });
    if (!holds.isEmpty()) {
      decideHolds();
    }
    return new Report(total, Counts.of(tally), decided, problems.stream().distinct().toList());
  }

  private boolean isOutdated(Item item, SourceLedger source, Tables tables) {
    Shown seen = shown.get(item.key());
    return seen != null && seen.isOutdated(item, source, tables);
  }

  private void refuseDismissedPause(Item item) {
    if (!approve && item.kind() == ReviewKey.Kind.PAUSE) {
      throw Problem.badInput(
          "A pause cannot be dismissed.",
          "Fix its cause, then run: staygone resume " + item.source());
    }
  }

  private Result decideHalt(Mirror.Pulled mirror, Item item) {
    Optional<Halt> halt = mirror.ledger().read(tables -> tables.halts().find(item.key().number()));
    if (halt.isEmpty()) {
      return Result.UNCHANGED;
    }
    if (!approve) {
      HaltDecisions.dismiss(mirror.ledger(), halt.get(), operator);
      return Result.DISMISSED;
    }
    Run run = mirror.run(workspace);
    run.attempt(() -> HaltDecisions.approve(run, halt.get(), operator));
    absorb(run);
    return run.problems().isEmpty() ? Result.LIFTED : Result.UNANSWERED;
  }

  private void decideHolds() {
    Mirror mirror = mirrors.named(holds.get(0).source());
    List<Result> results =
        approve && mirror instanceof Mirror.Pulled pulled
            ? revive(pulled)
            : mirror.ledger().write(tx -> decideHolds(tx, mirror.ledger()));
    for (int i = 0; i < holds.size(); i++) {
      note(holds.get(i), results.get(i));
    }
    holds.clear();
  }

  /**
   * Compares in the transaction that decides, and before one of a record's holds changes it for the
   * other.
   */
  private List<Result> decideHolds(Transaction tx, SourceLedger source) {
    List<Item> outdated = holds.stream().filter(item -> isOutdated(item, source, tx)).toList();
    outdated.forEach(
        item -> problems.add(Advice.of(requireNonNull(shown.get(item.key())).refusal())));
    return holds.stream()
        .map(item -> outdated.contains(item) ? Result.UNANSWERED : decideHold(tx, item))
        .toList();
  }

  private Result decideHold(Transaction tx, Item item) {
    // A deletion may have voided it since it was listed.
    Optional<Holds.Hold> hold = tx.holds().find(item.key().number());
    if (hold.isEmpty()) {
      return Result.UNCHANGED;
    }
    if (!approve) {
      tx.operatorGate(operator).dismiss(hold.get(), item.key().toString());
      return Result.DISMISSED;
    }
    if (hold.get().reason() == Reason.ERASED_SUBJECT) {
      tx.operatorGate(operator).allow(hold.get(), item.key().toString());
      return Result.ALLOWED;
    }
    return count(tx.operatorGate(operator).approve(hold.get(), item.key().toString()));
  }

  private List<Result> revive(Mirror.Pulled mirror) {
    Map<Question, String> subjects = new LinkedHashMap<>();
    for (Item item : holds) {
      mirror
          .ledger()
          .read(tables -> tables.holds().find(item.key().number()))
          .ifPresent(
              hold ->
                  subjects.put(
                      new Question(hold.key(), hold.id(), Version.NONE), item.key().toString()));
    }
    Run run = mirror.run(workspace);
    // A deletion while the source is being asked voids the hold, and the approval with it.
    Set<Long> approved =
        holds.stream().map(item -> item.key().number()).collect(Collectors.toSet());
    Map<Hash, Result> results =
        Revival.ask(
            run,
            subjects,
            operator,
            Decisions.Action.APPROVE,
            (tx, question) ->
                tx.holds().of(question.key()).stream()
                    .anyMatch(hold -> approved.contains(hold.number())));
    absorb(run);
    return holds.stream()
        .map(
            item ->
                results.getOrDefault(
                    mirror.ledger().keyOf(requireNonNull(item.id())), Result.UNCHANGED))
        .toList();
  }

  private Result decideUnknown(Transaction tx, Item item) {
    if (approve) {
      return count(tx.operatorGate(operator).delete(requireNonNull(item.id()), null));
    }
    log(tx, item);
    tx.questions().remove(item.key().recordKey());
    return Result.DISMISSED;
  }

  private Result decideDeadLetter(Transaction tx, Item item) {
    log(tx, item);
    destinations.forEach(
        to ->
            tx.outbox()
                .reschedule(
                    to.id(), item.key().recordKey(), approve ? Instant.EPOCH : Outbox.DISCARDED));
    return approve ? Result.RETRIED : Result.DISMISSED;
  }

  private void log(Transaction tx, Item item) {
    tx.decisions()
        .add(
            tx,
            operator,
            approve ? Decisions.Action.APPROVE : Decisions.Action.DISMISS,
            item.key().toString(),
            item.key().recordKey());
  }

  private Result count(Judgement judgement) {
    tally.add(judgement.outcome());
    return Result.of(judgement.outcome());
  }

  private void absorb(Run run) {
    tally.add(run.tally());
    run.problems().stream().map(Advice::of).forEach(problems::add);
  }

  private void note(Item item, Result result) {
    total += result == Result.UNANSWERED ? 0 : 1;
    if (decided.size() < LISTED) {
      decided.add(new Decided(item.key(), item.id(), result));
    }
  }
}
