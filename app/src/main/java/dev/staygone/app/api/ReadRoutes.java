package dev.staygone.app.api;

import dev.staygone.app.Times;
import dev.staygone.app.config.Token;
import dev.staygone.app.json.Lists;
import dev.staygone.deliver.Search;
import dev.staygone.engine.Engine;
import dev.staygone.ledger.Decisions;
import dev.staygone.ledger.Rejections;
import dev.staygone.ledger.WitnessRemoval;
import dev.staygone.review.Detail;
import dev.staygone.review.Filter;
import dev.staygone.review.Inspection;
import dev.staygone.review.Item;
import dev.staygone.review.ReviewKey;
import dev.staygone.spi.Hash;
import dev.staygone.spi.Units;
import dev.staygone.window.Passes;
import dev.staygone.window.Status;
import dev.staygone.window.WindowReport;
import java.time.Instant;
import java.util.List;

/** The routes that change nothing. */
final class ReadRoutes {
  private static final Token.Role READER = Token.Role.READER;
  private static final Token.Role OPERATOR = Token.Role.OPERATOR;

  private final Engine engine;

  ReadRoutes(Engine engine) {
    this.engine = engine;
  }

  List<Route> all() {
    return List.of(
        Route.get(
            "/search",
            READER,
            "Search live records",
            Search.Result.class,
            this::search,
            new Route.Param("q", "Plain text, never query syntax.", Route.Param.Use.REQUIRED),
            Call.AS,
            Call.UNRESTRICTED,
            Route.Param.of("limit", "The most hits: " + Search.DEFAULT_LIMIT + " by default.")),
        Route.get(
            "/status",
            READER,
            "Each source against its window",
            Status.class,
            call -> engine.status()),
        Route.get(
            "/report",
            READER,
            "The window achieved over a period",
            WindowReport.class,
            this::report,
            Route.Param.of("source", "Only this source."),
            Route.Param.of("from", "The start: " + Times.FORMS + ". 30d by default."),
            Route.Param.of("to", "The end: now by default.")),
        Route.get(
            "/sources/{source}/passes",
            READER,
            "A source's buckets and its latest passes",
            Passes.class,
            call -> engine.passes(call.source())),
        Route.get(
            "/sources/{source}/records",
            READER,
            "List records",
            Lists.RecordList.class,
            this::records,
            Route.Param.of(
                "state", "live (the default), deleted, purged, erased, orphaned or all."),
            Call.AS,
            Call.UNRESTRICTED,
            Page.LIMIT,
            Page.AFTER),
        Route.get(
            "/sources/{source}/record",
            READER,
            "A record's state and history",
            Inspection.Story.class,
            call -> engine.show(call.source(), call.required("id"), call.viewer()),
            Call.AS,
            Call.UNRESTRICTED,
            new Route.Param("id", "The record's ID, or its keyed hash.", Route.Param.Use.REQUIRED)),
        Route.get(
            "/sources/{source}/rejections",
            Token.Role.WRITER,
            "List rejected changes, oldest first",
            Lists.RejectionList.class,
            this::rejections,
            Route.Param.of("id", "Only this record's."),
            Call.AS,
            Call.UNRESTRICTED,
            Route.Param.of("since", "Only from " + Times.FORMS + "."),
            Page.LIMIT,
            Page.AFTER),
        Route.get(
            "/sources/{source}/decisions",
            OPERATOR,
            "List decisions, oldest first",
            Lists.DecisionList.class,
            this::decisions,
            Page.LIMIT,
            Page.AFTER),
        Route.get(
            "/sources/{source}/decisions/verify",
            OPERATOR,
            "Check that the decision log is as it was written",
            Decisions.Check.class,
            call -> engine.inspect(call.source()).checkDecisions()),
        Route.get(
            "/sources/{source}/witnesses",
            OPERATOR,
            "Preview a removal of witnesses",
            WitnessRemoval.Preview.class,
            call ->
                engine.previewWitnesses(
                    call.source(),
                    call.parsed("older_than", Units::duration, "a duration, as in 90d")
                        .orElse(null)),
            Route.Param.of("older_than", "The source's max_staleness by default, and never less.")),
        Route.get(
            "/review",
            OPERATOR,
            "List what waits for a person",
            Lists.ItemList.class,
            this::waiting,
            Route.Param.of("source", "Only this source's items."),
            Route.Param.of("kind", "halt, pause, hold, unknown or dead_letter."),
            Route.Param.of("reason", "Such as untrusted_marker."),
            Route.Param.of("writer", "Only what this writer sent."),
            Route.Param.of("id_prefix", "Only records whose ID begins so."),
            Page.LIMIT,
            Page.AFTER),
        Route.get(
            "/review/{key}",
            OPERATOR,
            "An item's evidence",
            Detail.class,
            call -> engine.detail(call.path("key"))));
  }

  private Search.Result search(Call call) {
    return engine.search(
        call.required("q"),
        call.viewer(),
        call.number("limit", 1, Search.MAX_LIMIT).map(Long::intValue).orElse(Search.DEFAULT_LIMIT));
  }

  private WindowReport report(Call call) {
    return engine.report(
        call.text("source").orElse(null), time(call, "from", "30d"), time(call, "to", "0s"));
  }

  private Lists.RecordList records(Call call) {
    Inspection.Selection state =
        call.choice("state", Inspection.Selection.class).orElse(Inspection.Selection.LIVE);
    Hash after =
        call.parsed("after", Hash::parse, "the 'next' of the page before").orElse(Hash.ZERO);
    var page =
        Page.of(
            call,
            engine.inspect(call.source(), call.viewer()).list(state, after),
            Inspection.Summary::key);
    return new Lists.RecordList(page.items(), page.next());
  }

  private Lists.RejectionList rejections(Call call) {
    Inspection source = engine.inspect(call.source(), call.viewer());
    // A writer learns nothing from an ID that it sent itself.
    var all =
        source
            .rejections(
                call.text("id").orElse(null), time(call, "since", "1970-01-01"), after(call))
            .filter(rejection -> rejection.by().equals(call.caller()) || source.mayRead(rejection));
    var page = Page.of(call, all, Rejections.Rejection::number);
    return new Lists.RejectionList(page.items(), page.next());
  }

  private Lists.DecisionList decisions(Call call) {
    var page =
        Page.of(
            call, engine.inspect(call.source()).decisions(after(call)), Decisions.Decision::number);
    return new Lists.DecisionList(page.items(), page.next());
  }

  private Lists.ItemList waiting(Call call) {
    var filter =
        new Filter(
            call.text("source").orElse(null),
            call.choice("kind", ReviewKey.Kind.class).orElse(null),
            call.text("reason").orElse(null),
            call.text("writer").orElse(null),
            call.text("id_prefix").orElse(null));
    var page =
        Page.of(
            call,
            engine.waiting(filter, call.text("after").map(ReviewKey::parse).orElse(null)),
            Item::key);
    return new Lists.ItemList(page.items(), page.next());
  }

  private static long after(Call call) {
    return call.number("after", 0, 99_999_999_999_999L).orElse(0L);
  }

  private Instant time(Call call, String name, String otherwise) {
    return Times.parse("'" + name + "'", call.text(name).orElse(otherwise), engine.ledger().now());
  }
}
