package dev.staygone.review;

import static java.util.Objects.requireNonNull;

import dev.staygone.deletion.tables.Halt;
import dev.staygone.deletion.tables.Halts;
import dev.staygone.deliver.RegisteredSink;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Operator;
import dev.staygone.ledger.Outbox;
import dev.staygone.ledger.OutcomeCounts;
import dev.staygone.ledger.SourceLedger;
import dev.staygone.ledger.WriteTransaction;
import dev.staygone.reconcile.HaltDecisions;
import dev.staygone.registry.RegisteredSource;
import dev.staygone.registry.SourceRegistry;
import dev.staygone.spi.Advice;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out one operator's approval or dismissal of any number of review items. */
public final class ReviewDecision {
  /** Limits memory, since the held content of a batch stays in memory until it commits. */
  private static final int HOLDS_AT_ONCE = 200;

  private final SourceRegistry registry;
  private final List<RegisteredSink> sinks;
  private final Workspace workspace;
  private final Operator operator;
  private final boolean approve;
  private final List<ReviewItem> holds = new ArrayList<>();
  private final Map<ReviewKey, PinnedReviewKey> shown = new LinkedHashMap<>();
  private final DecisionTally tally = new DecisionTally();
  private final HoldDecisions holdDecisions;

  public ReviewDecision(
      SourceRegistry registry,
      List<RegisteredSink> sinks,
      Workspace workspace,
      Operator operator,
      boolean approve) {
    this.registry = registry;
    this.sinks = sinks;
    this.workspace = workspace;
    this.operator = operator;
    this.approve = approve;
    this.holdDecisions = new HoldDecisions(operator, approve, shown, workspace, tally);
  }

  /** One item's result. */
  public record Decided(ReviewKey key, @Nullable String id, DecisionResult result) {}

  /**
   * The result of a decision.
   *
   * @param counts outcomes by record. One halt can cover many records.
   * @param items the first thousand items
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
    ReviewQueue queue = new ReviewQueue(registry, sinks);
    keys.stream()
        .map(PinnedReviewKey::parse)
        .forEach(
            one ->
                shown.merge(one.key(), one, (first, next) -> first.mark() == null ? next : first));
    List<ReviewItem> items = shown.keySet().stream().map(queue::find).toList();
    for (ReviewItem item : items) {
      SourceLedger source = registry.named(item.source()).ledger();
      if (source.read(tx -> holdDecisions.isOutdated(item, source, tx))) {
        throw requireNonNull(shown.get(item.key())).refusal();
      }
    }
    items.forEach(this::refuseDismissedPause);
    return decide(items.stream());
  }

  /** Skips items that arrived after the given time, since the operator has not seen them. */
  public Report byFilter(ReviewFilter filter, Instant now) {
    return decide(
        new ReviewQueue(registry, sinks)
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
          RegisteredSource registered = registry.named(item.source());
          switch (item.kind()) {
            case HOLD -> holds.add(item);
            case HALT ->
                tally.addItem(item, decideHalt((RegisteredSource.Pulled) registered, item));
            case PAUSE -> {
              refuseDismissedPause(item);
              registered.ledger().write(tx -> tx.stopConditions().resume(operator));
              tally.addItem(item, DecisionResult.RESUMED);
            }
            case UNKNOWN ->
                tally.addItem(item, registered.ledger().write(tx -> decideUnknown(tx, item)));
            case DEAD_LETTER ->
                tally.addItem(item, registered.ledger().write(tx -> decideDeadLetter(tx, item)));
          }
        });
    if (!holds.isEmpty()) {
      decideHolds();
    }
    return tally.report();
  }

  private void refuseDismissedPause(ReviewItem item) {
    if (!approve && item.kind() == ReviewKey.Kind.PAUSE) {
      throw Problem.badInput(
          "A pause cannot be dismissed.",
          "Fix its cause, then run: staygone resume " + item.source());
    }
  }

  private DecisionResult decideHalt(RegisteredSource.Pulled pulled, ReviewItem item) {
    Optional<Halt> halt = pulled.ledger().read(tx -> Halts.in(tx).find(item.key().number()));
    if (halt.isEmpty()) {
      return DecisionResult.UNCHANGED;
    }
    if (!approve) {
      HaltDecisions.dismiss(pulled.ledger(), halt.get(), operator);
      return DecisionResult.DISMISSED;
    }
    PullRun run = pulled.run(workspace);
    run.attempt(() -> HaltDecisions.approve(run, halt.get(), operator));
    tally.addRun(run);
    return run.problems().isEmpty() ? DecisionResult.LIFTED : DecisionResult.UNANSWERED;
  }

  private void decideHolds() {
    holdDecisions.decide(registry.named(holds.get(0).source()), holds);
    holds.clear();
  }

  private DecisionResult decideUnknown(WriteTransaction tx, ReviewItem item) {
    if (approve) {
      return tally.addChange(tx.operatorGate(operator).delete(requireNonNull(item.id()), null));
    }
    log(tx, item);
    tx.pendingFetches().remove(item.key().recordKey());
    return DecisionResult.DISMISSED;
  }

  private DecisionResult decideDeadLetter(WriteTransaction tx, ReviewItem item) {
    log(tx, item);
    sinks.forEach(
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
}
