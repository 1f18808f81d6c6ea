package dev.staygone.app.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.staygone.app.config.Token;
import dev.staygone.app.erasure.SignedReceipt;
import dev.staygone.app.operations.AppOperations;
import dev.staygone.app.operations.ErasureOperations;
import dev.staygone.app.operations.MentionOperations;
import dev.staygone.app.operations.MentionSearches;
import dev.staygone.app.operations.ReceiptOperations;
import dev.staygone.app.operations.SnapshotOperations;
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

/**
 * The routes for erasure, receipts and snapshots. IDs are sent in bodies, since proxies log URLs.
 */
final class ErasureRoutes {
  private static final Token.Role OPERATOR = Token.Role.OPERATOR;

  private final ErasureOperations erasures;
  private final ReceiptOperations receipts;
  private final SnapshotOperations snapshots;
  private final MentionOperations mentions;
  private final MentionSearches searches;

  ErasureRoutes(AppOperations operations, MentionSearches searches) {
    this.erasures = operations.erasures();
    this.receipts = operations.receipts();
    this.snapshots = operations.snapshots();
    this.mentions = operations.mentions();
    this.searches = searches;
  }

  /** Ignores a mention's other keys, so that a search's results can be sent back unchanged. */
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
            ErasureOperations.Report.class,
            (request, body) ->
                erasures.erase(
                    select(body.source(), body.ids(), body.subject(), body.records()),
                    request.operator(body.why()),
                    Boolean.TRUE.equals(body.waitForCopies()))),
        Route.post(
            "/erasures/resume",
            "Take every pending request as far as it can go",
            EmptyRequest.class,
            ErasureOperations.Resumed.class,
            (request, body) -> erasures.resume()),
        Route.post(
            "/erasures/find",
            "Find the request that erased a record",
            FindRequest.class,
            ErasureOperations.Report.class,
            (request, body) ->
                erasures.find(
                    ApiRequest.given(body.source(), "source"), ApiRequest.given(body.id(), "id"))),
        Route.get(
            "/erasures",
            OPERATOR,
            "List erasure requests, oldest first",
            ErasureOperations.Listed.class,
            this::list,
            ListPage.LIMIT,
            ListPage.AFTER),
        Route.get(
            "/erasures/{request}",
            OPERATOR,
            "Where a request stands",
            ErasureOperations.Report.class,
            request -> erasures.report(request.path("request"))),
        Route.get(
            "/erasures/{request}/receipt",
            OPERATOR,
            "A request's signed receipt",
            SignedReceipt.class,
            request -> receipts.sign(request.path("request"))),
        new Route(
            "GET",
            Route.API + "/erasures/{request}/report",
            OPERATOR,
            "A request's report, as one printable page",
            List.of(),
            null,
            Route.Html.class,
            request ->
                new Route.Raw(
                    "text/html; charset=utf-8", receipts.reportPage(request.path("request")))),
        Route.get(
            "/receipt-key",
            Token.Role.READER,
            "The public key that verifies receipts",
            ReceiptOperations.Key.class,
            request -> new ReceiptOperations.Key(receipts.publicKey().pem())),
        Route.post(
            "/sinks/{sink}/retire",
            "Declare the store of a sink that left the config destroyed",
            RetireRequest.class,
            Erasures.Retired.class,
            (request, body) ->
                erasures.retireSink(request.path("sink"), request.operator(body.why()))),
        Route.get(
            "/snapshots",
            OPERATOR,
            "List evaluation snapshots",
            SnapshotOperations.Listed.class,
            request -> snapshots.list()),
        Route.post(
            "/snapshots",
            "Create an evaluation snapshot",
            SnapshotRequest.class,
            SnapshotOperations.Snapshot.class,
            (request, body) ->
                snapshots.create(ApiRequest.given(body.name(), "name"), body.source())),
        Route.post(
            "/snapshots/{name}/drop",
            "Remove an evaluation snapshot",
            EmptyRequest.class,
            SnapshotOperations.Snapshot.class,
            (request, body) -> snapshots.drop(request.path("name"))));
  }

  private MentionSearches.Answer mentions(ApiRequest request, MentionsRequest body) {
    String text = ApiRequest.given(body.text(), "text");
    return Boolean.TRUE.equals(body.background())
        ? searches.read(request.caller(), searches.begin(request.caller(), text), Duration.ZERO)
        : MentionSearches.Answer.of(mentions.find(text, Progress.NONE), null);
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
      return erasures.select(
          records.stream()
              .map(
                  one ->
                      new RecordName(
                          ApiRequest.given(one.source(), "source"),
                          ApiRequest.given(one.id(), "id"),
                          null))
              .toList());
    }
    return erasures.select(
        source,
        ids == null ? List.of() : ids.stream().map(id -> ApiRequest.given(id, "ids")).toList(),
        subject);
  }

  private ErasureOperations.Listed list(ApiRequest request) {
    var page =
        ListPage.of(
            request, erasures.list(request.text("after").orElse("")), ErasureLog.Request::id);
    return new ErasureOperations.Listed(page.items(), page.next());
  }
}
