package dev.staygone.app.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.staygone.app.config.Token;
import dev.staygone.app.erasure.ErasureDesk;
import dev.staygone.app.erasure.MentionSearches;
import dev.staygone.app.erasure.SignedReceipt;
import dev.staygone.app.erasure.Snapshots;
import dev.staygone.erase.ErasureSelection;
import dev.staygone.erase.Erasures;
import dev.staygone.erase.RecordName;
import dev.staygone.ledger.ErasureLog;
import dev.staygone.spi.Problem;
import dev.staygone.work.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Erasure, its receipts and snapshots. An ID travels in a body, since proxies log URLs. */
final class ErasureRoutes {
  private static final Token.Role OPERATOR = Token.Role.OPERATOR;

  private final ErasureDesk desk;
  private final Snapshots snapshots;
  private final MentionSearches searches;

  ErasureRoutes(ErasureDesk desk, Snapshots snapshots, MentionSearches searches) {
    this.searches = searches;
    this.desk = desk;
    this.snapshots = snapshots;
  }

  /** The other keys of a mention may stay, so that a search's records can be sent as they came. */
  @JsonIgnoreProperties({"key", "state", "found_in", "part_of_word"})
  record NamedRecord(String source, String id) {}

  record MentionsRequest(String text, @Nullable Boolean background) {}

  record PreviewRequest(
      @Nullable String source,
      @Nullable List<String> ids,
      @Nullable String subject,
      @Nullable List<NamedRecord> records) {}

  record EraseRequest(
      @Nullable String source,
      @Nullable List<String> ids,
      @Nullable String subject,
      @Nullable List<NamedRecord> records,
      @Nullable Boolean waitForCopies,
      @Nullable String why) {}

  record FindRequest(String source, String id) {}

  record RetireRequest(@Nullable String why) {}

  record SnapshotRequest(String name, @Nullable String source) {}

  record EmptyRequest() {}

  List<Route> all() {
    return List.of(
        Route.post(
            "/mentions",
            "Find every record that holds a 'text', now or in the 'background'",
            MentionsRequest.class,
            MentionSearches.Answer.class,
            this::mentions),
        Route.get(
            "/mentions/{search}",
            OPERATOR,
            "The progress of a search in the background, and then its findings",
            MentionSearches.Answer.class,
            request -> searches.read(request.caller(), request.path("search"), Duration.ZERO)),
        Route.post(
            "/erasures/preview",
            "Show what a request would erase",
            PreviewRequest.class,
            ErasureSelection.Preview.class,
            (request, body) ->
                select(body.source(), body.ids(), body.subject(), body.records()).preview()),
        Route.post(
            "/erasures",
            "Erase the 'ids' of a 'source', a 'subject', or 'records', for good",
            EraseRequest.class,
            ErasureDesk.Report.class,
            (request, body) ->
                desk.erase(
                    select(body.source(), body.ids(), body.subject(), body.records()),
                    request.operator(body.why()),
                    Boolean.TRUE.equals(body.waitForCopies()))),
        Route.post(
            "/erasures/resume",
            "Take every pending request as far as it can go",
            EmptyRequest.class,
            ErasureDesk.Resumed.class,
            (request, body) -> desk.resume()),
        Route.post(
            "/erasures/find",
            "Find the request that erased a record",
            FindRequest.class,
            ErasureDesk.Report.class,
            (request, body) ->
                desk.report(
                    desk.requests()
                        .requestOf(
                            ApiRequest.given(body.source(), "source"),
                            ApiRequest.given(body.id(), "id")))),
        Route.get(
            "/erasures",
            OPERATOR,
            "List erasure requests, oldest first",
            ErasureDesk.Listed.class,
            this::list,
            ListPage.LIMIT,
            ListPage.AFTER),
        Route.get(
            "/erasures/{request}",
            OPERATOR,
            "Where a request stands",
            ErasureDesk.Report.class,
            request -> desk.report(request.path("request"))),
        Route.get(
            "/erasures/{request}/receipt",
            OPERATOR,
            "A request's signed receipt",
            SignedReceipt.class,
            request -> desk.receipt(request.path("request"))),
        new Route(
            "GET",
            Route.API + "/erasures/{request}/report",
            OPERATOR,
            "A request's report, as one printable page",
            List.of(),
            null,
            Route.Html.class,
            request ->
                new Route.Raw("text/html; charset=utf-8", desk.page(request.path("request")))),
        Route.get(
            "/receipt-key",
            Token.Role.READER,
            "The public key that verifies receipts",
            ErasureDesk.Key.class,
            request -> new ErasureDesk.Key(desk.publicKey().pem())),
        Route.post(
            "/sinks/{sink}/retire",
            "Declare the store of a sink that left the config destroyed",
            RetireRequest.class,
            Erasures.Retired.class,
            (request, body) ->
                desk.requests().retire(request.path("sink"), request.operator(body.why()))),
        Route.get(
            "/snapshots",
            OPERATOR,
            "List evaluation snapshots",
            Snapshots.Listed.class,
            request -> snapshots.list()),
        Route.post(
            "/snapshots",
            "Create an evaluation snapshot",
            SnapshotRequest.class,
            Snapshots.Snapshot.class,
            (request, body) ->
                snapshots.create(ApiRequest.given(body.name(), "name"), body.source())),
        Route.post(
            "/snapshots/{name}/drop",
            "Remove an evaluation snapshot",
            EmptyRequest.class,
            Snapshots.Snapshot.class,
            (request, body) -> snapshots.drop(request.path("name"))));
  }

  private MentionSearches.Answer mentions(ApiRequest request, MentionsRequest body) {
    String text = ApiRequest.given(body.text(), "text");
    return Boolean.TRUE.equals(body.background())
        ? searches.read(request.caller(), searches.begin(request.caller(), text), Duration.ZERO)
        : MentionSearches.Answer.of(desk.mentions(text, Progress.NONE), null);
  }

  private ErasureSelection select(
      @Nullable String source,
      @Nullable List<String> ids,
      @Nullable String subject,
      @Nullable List<NamedRecord> records) {
    if (records != null) {
      if (source != null
          || ids != null
          || subject != null
          || records.stream().anyMatch(Objects::isNull)) {
        throw Problem.badInput(
            "A request with 'records' takes no 'source', 'ids' or 'subject', and no null.",
            "Give each record as {\"source\": ..., \"id\": ...}.");
      }
      return desk.select(
          records.stream()
              .map(
                  one ->
                      new RecordName(
                          ApiRequest.given(one.source(), "source"),
                          ApiRequest.given(one.id(), "id"),
                          null))
              .toList());
    }
    return desk.select(
        source,
        ids == null ? List.of() : ids.stream().map(id -> ApiRequest.given(id, "ids")).toList(),
        subject);
  }

  private ErasureDesk.Listed list(ApiRequest request) {
    var page =
        ListPage.of(
            request,
            desk.requests().list(request.text("after").orElse("")),
            ErasureLog.Request::id);
    return new ErasureDesk.Listed(page.items(), page.next());
  }
}
