package dev.staygone.app.console;

import static java.util.Objects.requireNonNull;

import dev.staygone.app.config.Token;
import dev.staygone.engine.Engine;
import dev.staygone.review.Comparison;
import dev.staygone.review.Detail;
import dev.staygone.review.Filter;
import dev.staygone.review.Item;
import dev.staygone.review.ReviewKey;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Names;
import dev.staygone.spi.Problem;
import dev.staygone.window.SourceStatus;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What waits for a person: the list, a halt's evidence, and a hold beside the ledger. */
public final class ReviewScreens {
  private final Engine engine;

  ReviewScreens(Engine engine) {
    this.engine = engine;
  }

  /** The list. */
  public record Queue(List<String> sources, Filter filter, Slice<Item> items) {}

  /** A halt, with the source's earlier passes. */
  public record HaltPage(
      Detail detail, Detail.HaltEvidence evidence, SourceStatus source, Plot plot) {}

  /** Any other item. */
  public record ItemPage(Detail detail, List<Comparison> rows, @Nullable String record) {}

  List<Screen> screens() {
    return List.of(
        Screen.get("/review", Token.Role.OPERATOR, this::queue),
        Screen.get("/review/{key}", Token.Role.OPERATOR, this::item),
        Screen.get("/halt", Token.Role.OPERATOR, this::halt));
  }

  static Filter filter(Visit visit) {
    return new Filter(
        visit.text("source").orElse(null),
        visit
            .text("kind")
            .map(
                kind ->
                    Names.parse(ReviewKey.Kind.class, kind)
                        .orElseThrow(
                            () ->
                                Problem.badInput(
                                    "There is no such kind of item.", "Choose one from the list.")))
            .orElse(null),
        visit.text("reason").map(reason -> reason.strip().replace(' ', '_')).orElse(null),
        visit.text("writer").orElse(null),
        visit.text("prefix").orElse(null));
  }

  static String address(Filter filter, @Nullable ReviewKey after) {
    return Link.query(
        "/review",
        "source",
        filter.source(),
        "kind",
        filter.kind() == null ? null : Names.of(filter.kind()),
        "reason",
        filter.reason(),
        "writer",
        filter.writer(),
        "prefix",
        filter.idPrefix(),
        "after",
        after == null ? null : after.toString());
  }

  private Reply queue(Visit visit) {
    Filter filter = filter(visit);
    Slice<Item> items =
        Slice.of(
            engine.waiting(filter, visit.text("after").map(ReviewKey::parse).orElse(null)),
            last -> address(filter, last.key()));
    return new Reply.View("review", "/review", new Queue(engine.mirrors().names(), filter, items));
  }

  /** A page links here, since a halt's key changes with its candidates. */
  private Reply halt(Visit visit) {
    String source = visit.required("source");
    return engine
        .waiting(new Filter(source, ReviewKey.Kind.HALT, null, null, null), null)
        .findFirst()
        .<Reply>map(halt -> new Reply.Redirect(Link.item(halt.key())))
        .orElseGet(
            () ->
                Notice.view(
                    200,
                    "No halt is open",
                    new Advice(
                        "Source '"
                            + source
                            + "' has no halt now. Someone decided it, or a healthy pass cleared it.",
                        "Check that its window is met."),
                    new Link(Link.query("/", "source", source), "See the source")));
  }

  private Reply item(Visit visit) {
    Detail detail;
    try {
      detail = engine.detail(visit.path("key"));
    } catch (Problem problem) {
      return gone(problem);
    }
    Item item = detail.item();
    if (detail.halt() != null) {
      return new Reply.View(
          "halt",
          "/review",
          new HaltPage(
              detail,
              detail.halt(),
              requireNonNull(engine.status().sources().get(item.source())),
              Plot.of(engine.passes(item.source()))));
    }
    String record =
        Optional.ofNullable(item.id())
            .flatMap(engine.inspect(item.source())::find)
            .map(row -> Link.record(item.source(), row.key()))
            .orElse(null);
    return new Reply.View("item", "/review", new ItemPage(detail, Comparison.of(detail), record));
  }

  /** For an item that was decided meanwhile. */
  static Reply gone(Problem problem) {
    if (problem.isOutdated()) {
      return Notice.view(
          409,
          "Nothing was done",
          new Advice(problem.reason(), "Look at it again before you decide."),
          new Link("/review", "See how it stands now"));
    }
    if (!problem.isNotFound()) {
      throw problem;
    }
    return Notice.view(
        404,
        "It no longer waits",
        new Advice(problem.reason(), "Nothing was done."),
        new Link("/review", "See what waits now"));
  }
}
