package dev.staygone.app.console;

import static java.util.Objects.requireNonNullElse;

import dev.staygone.app.config.Token;
import dev.staygone.operations.Operations;
import dev.staygone.review.ReviewDecision;
import dev.staygone.review.ReviewDetail;
import dev.staygone.review.ReviewFilter;
import dev.staygone.review.ReviewItem;
import dev.staygone.review.ReviewKey;
import dev.staygone.spi.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds the confirmation for a decision on one item, on several, or on all that match a filter.
 */
final class ReviewDecisions {
  private final Operations operations;

  ReviewDecisions(Operations operations) {
    this.operations = operations;
  }

  ConsoleRoute screen() {
    return ConsoleRoute.post(
        "/review",
        Token.Role.OPERATOR,
        request -> {
          try {
            return Confirmations.ask(
                request,
                switch (request.required("do")) {
                  case "approve" -> onKeys(true, request.all("key"));
                  case "dismiss" -> onKeys(false, request.all("key"));
                  case "approve-all" -> onAll(true, ReviewScreens.filter(request));
                  case "dismiss-all" -> onAll(false, ReviewScreens.filter(request));
                  default ->
                      throw Problem.badInput(
                          "There is no such decision.", "Use the screen's buttons.");
                });
          } catch (Problem problem) {
            return ReviewScreens.gone(problem);
          }
        });
  }

  private ConfirmableAction onKeys(boolean approve, List<String> keys) {
    if (keys.isEmpty() || keys.size() > PageOfRows.SIZE) {
      throw Problem.badInput(
          "No item is ticked, or more than a page has.", "Go back, and tick the items to decide.");
    }
    List<ReviewDetail> details = keys.stream().map(operations.review()::detail).toList();
    ReviewItem first = details.get(0).item();
    List<String> asShown = details.stream().map(ReviewDetail::keyAsShown).toList();
    if (details.size() > 1
        && details.stream().anyMatch(one -> !Buttons.inBulk(one.item().kind()))) {
      throw Problem.badInput("A halt or a pause is decided on its own.", "Open it from the list.");
    }
    String verb =
        details.stream().allMatch(one -> one.item().kind() == first.kind())
            ? Buttons.verb(first.kind(), approve)
            : approve ? "Approve" : "Dismiss";
    ReviewDetail.HaltEvidence halt = details.get(0).halt();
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
              + DisplayFormat.span(operations.sources().describe(first.source()).purgeAfter())
              + ", if the source has them again.");
    }
    String what =
        details.size() > 1
            ? DisplayFormat.count(details.size(), "item")
            : switch (first.kind()) {
              case HALT -> "the halt of " + first.source();
              case PAUSE -> first.source();
              default -> first.id() + " in " + first.source();
            };
    return new ConfirmableAction(
        details.stream().map(one -> one.item().key().toString()).collect(Collectors.joining(" ")),
        verb + " " + what + "?",
        effects,
        halt != null && approve
            ? "Probe and delete up to " + DisplayFormat.count(halt.candidates(), "record")
            : verb,
        approve && (halt != null || first.kind() == ReviewKey.Kind.UNKNOWN),
        () -> asShown.stream().map(key -> facts(operations.review().detail(key))).toList(),
        operator -> outcome(operations.review().decide(approve, asShown, operator)),
        halt != null ? Link.query("/halt", "source", first.source()) : "/review");
  }

  /**
   * For a halt, compares the probe results and not the time, since a later pass may probe the same
   * candidates again.
   */
  private static List<?> facts(ReviewDetail detail) {
    ReviewDetail.HaltEvidence halt = detail.halt();
    return halt != null
        ? List.of(detail.ifApproved(), halt.probed())
        : List.of(detail.item().since());
  }

  private ConfirmableAction onAll(boolean approve, ReviewFilter given) {
    ReviewKey.Kind kind = requireNonNullElse(given.kind(), ReviewKey.Kind.HOLD);
    if (!Buttons.inBulk(kind)) {
      throw Problem.badInput("A halt or a pause is decided on its own.", "Open it from the list.");
    }
    ReviewFilter filter =
        new ReviewFilter(given.source(), kind, given.reason(), given.writer(), given.idPrefix());
    Instant seen = operations.now();
    Supplier<Stream<ReviewItem>> matching =
        () -> operations.review().list(filter, null).filter(item -> !item.since().isAfter(seen));
    Map<String, ReviewItem> examples = new TreeMap<>();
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
          ReviewDetail detail = operations.review().detail(item.key().toString());
          effects.add(
              "For each in "
                  + source
                  + ": "
                  + (approve ? detail.ifApproved() : detail.ifDismissed()));
        });
    effects.add("Whatever arrives from now on is left alone.");
    String verb =
        Buttons.verb(kind, approve)
            + " "
            + DisplayFormat.count(count.get(), DisplayFormat.of(kind));
    return new ConfirmableAction(
        filter.toString(),
        verb + "?",
        effects,
        verb,
        approve,
        () -> matching.get().count(),
        operator -> outcome(operations.review().decide(approve, filter, seen, operator)),
        ReviewScreens.address(given, null));
  }

  private static ActionResult outcome(ReviewDecision.Report report) {
    List<String> lines = new ArrayList<>();
    ReviewDecision.Decided only = report.items().size() == 1 ? report.items().get(0) : null;
    report.items().stream()
        .filter(item -> only == null)
        .collect(
            Collectors.groupingBy(
                ReviewDecision.Decided::result, TreeMap::new, Collectors.counting()))
        .forEach(
            (result, count) ->
                lines.add(
                    DisplayFormat.count(count, "item")
                        + (report.items().size() < report.decided()
                            ? " of the first " + DisplayFormat.number(report.items().size())
                            : "")
                        + ": "
                        + DisplayFormat.of(result)
                        + "."));
    if (report.hasCounts()) {
      lines.add("Records: " + report.counts().inWords() + ".");
    }
    String headline =
        only == null
            ? DisplayFormat.count(report.decided(), "item") + " decided"
            : switch (only.result()) {
              case LIFTED -> "The halt is lifted";
              case RESUMED -> "The source is resumed";
              case UNANSWERED -> "It still waits";
              case GONE -> "The source no longer has it, so it stays deleted";
              case REJECTED -> "The gate now rejects it";
              case HELD -> "It names a data subject who was erased, so it is held again";
              case ALLOWED -> "It will be taken when its writer sends it again";
              case UNCHANGED -> "There was nothing left to change";
              case APPLIED, DELETED, DISMISSED, RETRIED ->
                  "It was " + DisplayFormat.of(only.result());
            };
    return new ActionResult(headline, lines, report.problems(), Notice.HOME);
  }
}
