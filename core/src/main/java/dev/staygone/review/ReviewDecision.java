package dev.staygone.review;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.tables.Halt;
import dev.staygone.deletion.tables.Halts;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.gate.Reason;
import dev.staygone.ledger.ChangeResult;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.FetchRequest;
import dev.staygone.ledger.Holds;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.OutcomeCounts;
import dev.staygone.ledger.ReadTransaction;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.SourceVersion;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.reconcile.HaltDecisions;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Problem;
import dev.staygone.sync.Counts;
import dev.staygone.sync.PullRun;
import dev.staygone.workspace.Workspace;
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
public final class ReviewDecision {
  /** Held pictures are in memory until their transaction commits. */
  private static final int HOLDS_AT_ONCE = 200;

  private static final int LISTED = 1000;

  private final SourceRegistry registry;
  private final List<RegisteredSink> destinations;
  private final Workspace workspace;
  private final Operator operator;
  private final boolean approve;
  private final List<ReviewItem> holds = new ArrayList<>();
  private final Map<ReviewKey, PinnedReviewKey> shown = new LinkedHashMap<>();
  private final List<Decided> decided = new ArrayList<>();
  private final OutcomeCounts outcomeCounts = new OutcomeCounts();
  private final List<Advice> problems = new ArrayList<>();
  private long total;

  public ReviewDecision(
      SourceRegistry registry,
      List<RegisteredSink> destinations,
      Workspace workspace,
      Operator operator,
      boolean approve) {
    this.registry = registry;
    this.destinations = destinations;
    this.workspace = workspace;
    this.operator = operator;
    this.approve = approve;
  }

  /** One item's result. */
  public record Decided(ReviewKey key, @Nullable String id, DecisionResult result) {}

  /**
   * What a decision did.
   *
   * @param counts of records, which for a halt are many
   * @param items the first thousand
   */
  public record Report(long decided, Counts counts, List<Decided> items, List<Advice> problems) {
    /** Whether any record went through the gate. */
    public boolean hasCounts() {
      return !counts.equals(Counts.of(new OutcomeCounts()));
    }

    public Report with(List<Advice> more) {
      return new Report(
          decided, counts, items, Stream.concat(problems.stream(), more.stream()).toList());
    }
  }

  /** Changes nothing unless every key names an item that can take this decision. */
  public Report byKeys(List<String> keys) {
    ReviewQueue queue = new ReviewQueue(registry, destinations);
    keys.stream()
        .map(PinnedReviewKey::parse)
        .forEach(
            one ->
                shown.merge(one.key(), one, (first, next) -> first.mark() == null ? next : first));
    List<ReviewItem> items = shown.keySet().stream().map(queue::find).toList();
    for (ReviewItem item : items) {
      SourceLedger source = registry.named(item.source()).ledger();
      if (source.read(transaction -> isOutdated(item, source, transaction))) {
        throw requireNonNull(shown.get(item.key())).refusal();
      }
    }
    items.forEach(this::refuseDismissedPause);
    return decide(items.stream());
  }

  /** Leaves alone whatever arrives meanwhile, since the person has not seen it. */
  public Report byFilter(ReviewFilter filter, Instant now) {
    return decide(
        new ReviewQueue(registry, destinations)
            .items(filter.holdsUnlessNamed(), null)
            .filter(item -> !item.since().isAfter(now)));
  }

  private Report decide(Stream<ReviewItem> items) {
    items.forEachOrdered(
        item -> {
          if (!holds.isEmpty()
              && (holds.size() == HOLDS_AT_ONCE
                  || item.kind() != ReviewKey.Kind.HOLD
                  || !holds.get(0).source().equals(item.source()))) {
            decideHolds();
          }
          RegisteredSource registeredSource = registry.named(item.source());
          switch (item.kind()) {
            case HOLD -> holds.add(item);
            case HALT -> note(item, decideHalt((RegisteredSource.Pulled) registeredSource, item));
            case PAUSE -> {
              refuseDismissedPause(item);
              registeredSource.ledger().write(tx -> tx.stopConditions().resume(operator));
              note(item, DecisionResult.RESUMED);
            }
            case UNKNOWN ->
                note(item, registeredSource.ledger().write(tx -> decideUnknown(tx, item)));
            case DEAD_LETTER ->
                note(item, registeredSource.ledger().write(tx -> decideDeadLetter(tx, item)));
          }
        });
    if (!holds.isEmpty()) {
      decideHolds();
    }
    return new Report(
        total, Counts.of(outcomeCounts), decided, problems.stream().distinct().toList());
  }

  private boolean isOutdated(ReviewItem item, SourceLedger source, ReadTransaction transaction) {
    PinnedReviewKey seen = shown.get(item.key());
    return seen != null && seen.isOutdated(item, source, transaction);
  }

  private void refuseDismissedPause(ReviewItem item) {
    if (!approve && item.kind() == ReviewKey.Kind.PAUSE) {
      throw Problem.badInput(
          "A pause cannot be dismissed.",
          "Fix its cause, then run: staygone resume " + item.source());
    }
  }

  private DecisionResult decideHalt(RegisteredSource.Pulled mirror, ReviewItem item) {
    Optional<Halt> halt =
        mirror.ledger().read(transaction -> Halts.in(transaction).find(item.key().number()));
    if (halt.isEmpty()) {
      return DecisionResult.UNCHANGED;
    }
    if (!approve) {
      HaltDecisions.dismiss(mirror.ledger(), halt.get(), operator);
      return DecisionResult.DISMISSED;
    }
    PullRun run = mirror.run(workspace);
    run.attempt(() -> HaltDecisions.approve(run, halt.get(), operator));
    absorb(run);
    return run.problems().isEmpty() ? DecisionResult.LIFTED : DecisionResult.UNANSWERED;
  }

  private void decideHolds() {
    RegisteredSource registeredSource = registry.named(holds.get(0).source());
    List<DecisionResult> results =
        approve && registeredSource instanceof RegisteredSource.Pulled pulled
            ? revive(pulled)
            : registeredSource.ledger().write(tx -> decideHolds(tx, registeredSource.ledger()));
    for (int i = 0; i < holds.size(); i++) {
      note(holds.get(i), results.get(i));
    }
    holds.clear();
  }

  /**
   * Compares in the transaction that decides, and before one of a record's holds changes it for the
   * other.
   */
  private List<DecisionResult> decideHolds(WriteTransaction tx, SourceLedger source) {
    List<ReviewItem> outdated =
        holds.stream().filter(item -> isOutdated(item, source, tx)).toList();
    outdated.forEach(
        item -> problems.add(Advice.of(requireNonNull(shown.get(item.key())).refusal())));
    return holds.stream()
        .map(item -> outdated.contains(item) ? DecisionResult.UNANSWERED : decideHold(tx, item))
        .toList();
  }

  private DecisionResult decideHold(WriteTransaction tx, ReviewItem item) {
    // A deletion may have voided it since it was listed.
    Optional<Holds.Hold> hold = tx.holds().find(item.key().number());
    if (hold.isEmpty()) {
      return DecisionResult.UNCHANGED;
    }
    if (!approve) {
      tx.operatorGate(operator).dismiss(hold.get(), item.key().toString());
      return DecisionResult.DISMISSED;
    }
    if (hold.get().reason() == Reason.ERASED_SUBJECT) {
      tx.operatorGate(operator).allow(hold.get(), item.key().toString());
      return DecisionResult.ALLOWED;
    }
    return count(tx.operatorGate(operator).approve(hold.get(), item.key().toString()));
  }

  private List<DecisionResult> revive(RegisteredSource.Pulled mirror) {
    Map<FetchRequest, String> subjects = new LinkedHashMap<>();
    for (ReviewItem item : holds) {
      mirror
          .ledger()
          .read(transaction -> transaction.holds().find(item.key().number()))
          .ifPresent(
              hold ->
                  subjects.put(
                      new FetchRequest(hold.key(), hold.id(), SourceVersion.NONE),
                      item.key().toString()));
    }
    PullRun run = mirror.run(workspace);
    // A deletion while the source is being asked voids the hold, and the approval with it.
    Set<Long> approved =
        holds.stream().map(item -> item.key().number()).collect(Collectors.toSet());
    Map<Hash, DecisionResult> results =
        PulledRestore.ask(
            run,
            subjects,
            operator,
            Decisions.Action.APPROVE,
            (tx, request) ->
                tx.holds().of(request.key()).stream()
                    .anyMatch(hold -> approved.contains(hold.number())));
    absorb(run);
    return holds.stream()
        .map(
            item ->
                results.getOrDefault(
                    mirror.ledger().keyOf(requireNonNull(item.id())), DecisionResult.UNCHANGED))
        .toList();
  }

  private DecisionResult decideUnknown(WriteTransaction tx, ReviewItem item) {
    if (approve) {
      return count(tx.operatorGate(operator).delete(requireNonNull(item.id()), null));
    }
    log(tx, item);
    tx.pendingFetches().remove(item.key().recordKey());
    return DecisionResult.DISMISSED;
  }

  private DecisionResult decideDeadLetter(WriteTransaction tx, ReviewItem item) {
    log(tx, item);
    destinations.forEach(
        to ->
            tx.outbox()
                .reschedule(
                    to.id(), item.key().recordKey(), approve ? Instant.EPOCH : Outbox.DISCARDED));
    return approve ? DecisionResult.RETRIED : DecisionResult.DISMISSED;
  }

  private void log(WriteTransaction tx, ReviewItem item) {
    tx.decisions()
        .add(
            operator,
            approve ? Decisions.Action.APPROVE : Decisions.Action.DISMISS,
            item.key().toString(),
            item.key().recordKey());
  }

  private DecisionResult count(ChangeResult changeResult) {
    outcomeCounts.add(changeResult.outcome());
    return DecisionResult.of(changeResult.outcome());
  }

  private void absorb(PullRun run) {
    outcomeCounts.add(run.counts());
    run.problems().stream().map(Advice::of).forEach(problems::add);
  }

  private void note(ReviewItem item, DecisionResult result) {
    total += result == DecisionResult.UNANSWERED ? 0 : 1;
    if (decided.size() < LISTED) {
      decided.add(new Decided(item.key(), item.id(), result));
    }
  }
}
