package dev.staygone.app.console;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.app.config.Token;
import dev.staygone.engine.Engine;
import dev.staygone.ledger.Tally;
import dev.staygone.review.Deciding;
import dev.staygone.review.Detail;
import dev.staygone.review.Filter;
import dev.staygone.review.Item;
import dev.staygone.review.ReviewKey;
import dev.staygone.spi.Problem;
import dev.staygone.sync.Counts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words a decision on one item, on some, or on all that match a filter. */
final class ReviewDecisions {
  private final Engine engine;

  ReviewDecisions(Engine engine) {
    this.engine = engine;
  }

  Screen screen() {
    return Screen.post(
        "/review",
        Token.Role.OPERATOR,
        visit -> {
          try {
            return Confirmations.ask(
                visit,
                switch (visit.required("do")) {
                  case "approve" -> onKeys(true, visit.all("key"));
                  case "dismiss" -> onKeys(false, visit.all("key"));
                  case "approve-all" -> onAll(true, ReviewScreens.filter(visit));
                  case "dismiss-all" -> onAll(false, ReviewScreens.filter(visit));
                  default ->
                      throw Problem.badInput(
                          "There is no such decision.", "Use the screen's buttons.");
                });
          } catch (Problem problem) {
            return ReviewScreens.gone(problem);
          }
        });
  }

  private Decision onKeys(boolean approve, List<String> keys) {
    if (keys.isEmpty() || keys.size() > Slice.SIZE) {
      throw Problem.badInput(
          "No item is ticked, or more than a page has.", "Go back, and tick the items to decide.");
    }
    List<Detail> details = keys.stream().map(engine::detail).toList();
    Item first = details.get(0).item();
    List<String> asShown = details.stream().map(Detail::keyAsShown).toList();
    if (details.size() > 1
        && details.stream().anyMatch(one -> !Buttons.inBulk(one.item().kind()))) {
      throw Problem.badInput("A halt or a pause is decided on its own.", "Open it from the list.");
    }
    String verb =
        details.stream().allMatch(one -> one.item().kind() == first.kind())
            ? Buttons.verb(first.kind(), approve)
            : approve ? "Approve" : "Dismiss";
    Detail.HaltEvidence halt = details.get(0).halt();
    List<String> effects = new ArrayList<>();
    if (halt != null) {
      effects.add(halt.reading());
    }
    details.stream()
        .map(one -> approve ? one.ifApproved() : one.ifDismissed())
        .distinct()
        .forEach(effects::add);
    if (halt != null && approve) {
      effects.add(
          "Any that still exist are kept. The deleted can be restored for "
              + Words.span(engine.mirrors().named(first.source()).ledger().policy().purgeAfter())
              + ", if the source has them again.");
    }
    String what =
        details.size() > 1
            ? Words.count(details.size(), "item")
            : switch (first.kind()) {
              case HALT -> "the halt of " + first.source();
              case PAUSE -> first.source();
              default -> first.id() + " in " + first.source();
            };
    return new Decision(
        details.stream().map(one -> one.item().key().toString()).collect(Collectors.joining(" ")),
        verb + " " + what + "?",
        effects,
        halt != null && approve
            ? "Probe and delete up to " + Words.count(halt.candidates(), "record")
            : verb,
        approve && (halt != null || first.kind() == ReviewKey.Kind.UNKNOWN),
        () -> asShown.stream().map(key -> facts(engine.detail(key))).toList(),
        operator -> outcome(engine.decide(approve, asShown, operator)),
        halt != null ? Link.query("/halt", "source", first.source()) : "/review");
  }

  /**
   * A later pass over the same candidates may probe them again, and what matters is whether the
   * answers moved.
   */
  private static List<?> facts(Detail detail) {
    Detail.HaltEvidence halt = detail.halt();
    return halt != null
        ? List.of(detail.ifApproved(), halt.probed())
        : List.of(detail.item().since());
  }

  private Decision onAll(boolean approve, Filter given) {
    ReviewKey.Kind kind = requireNonNullElse(given.kind(), ReviewKey.Kind.HOLD);
    if (!Buttons.inBulk(kind)) {
      throw Problem.badInput("A halt or a pause is decided on its own.", "Open it from the list.");
    }
    Filter filter =
        new Filter(given.source(), kind, given.reason(), given.writer(), given.idPrefix());
    Instant seen = engine.ledger().now();
    Supplier<Stream<Item>> matching =
        () -> engine.waiting(filter, null).filter(item -> !item.since().isAfter(seen));
    Map<String, Item> examples = new TreeMap<>();
    AtomicLong count = new AtomicLong();
    matching
        .get()
        .forEach(
            item -> {
              examples.putIfAbsent(item.source(), item);
              count.incrementAndGet();
            });
    if (examples.isEmpty()) {
      throw Problem.notFound("Nothing of that kind matches the filter any more.", "");
    }
    List<String> effects = new ArrayList<>();
    examples.forEach(
        (source, item) -> {
          Detail detail = engine.detail(item.key().toString());
          effects.add(
              "For each in "
                  + source
                  + ": "
                  + (approve ? detail.ifApproved() : detail.ifDismissed()));
        });
    effects.add("Whatever arrives from now on is left alone.");
    String verb = Buttons.verb(kind, approve) + " " + Words.count(count.get(), Words.of(kind));
    return new Decision(
        filter.toString(),
        verb + "?",
        effects,
        verb,
        approve,
        () -> matching.get().count(),
        operator -> outcome(engine.decide(approve, filter, seen, operator)),
        ReviewScreens.address(given, null));
  }

  private static Outcome outcome(Deciding.Report report) {
    List<String> lines = new ArrayList<>();
    Deciding.Decided only = report.items().size() == 1 ? report.items().get(0) : null;
    report.items().stream()
        .filter(item -> only == null)
        .collect(
            Collectors.groupingBy(Deciding.Decided::result, TreeMap::new, Collectors.counting()))
        .forEach(
            (result, count) ->
                lines.add(
                    Words.count(count, "item")
                        + (report.items().size() < report.decided()
                            ? " of the first " + Words.number(report.items().size())
                            : "")
                        + ": "
                        + Words.of(result)
                        + "."));
    if (!report.counts().equals(Counts.of(new Tally()))) {
      lines.add("Records: " + report.counts().inWords() + ".");
    }
    String headline =
        only == null
            ? Words.count(report.decided(), "item") + " decided"
            : switch (only.result()) {
              case LIFTED -> "The halt is lifted";
              case RESUMED -> "The source is resumed";
              case UNANSWERED -> "It still waits";
              case GONE -> "The source no longer has it, so it stays deleted";
              case REJECTED -> "The gate now rejects it";
              case HELD -> "It names a data subject who was erased, so it is held again";
              case ALLOWED -> "It will be taken when its writer sends it again";
              case UNCHANGED -> "There was nothing left to change";
              case APPLIED, DELETED, DISMISSED, RETRIED -> "It was " + Words.of(only.result());
            };
    return new Outcome(headline, lines, report.problems(), Notice.HOME);
  }
}
