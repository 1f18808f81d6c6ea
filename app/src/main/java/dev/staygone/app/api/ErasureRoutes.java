package dev.staygone.app.api;

import dev.staygone.app.config.Token;
import dev.staygone.app.erasure.ErasureDesk;
import dev.staygone.app.erasure.SignedReceipt;
import dev.staygone.app.erasure.Snapshots;
import dev.staygone.erase.Erasures;
import dev.staygone.erase.Selection;
import dev.staygone.ledger.ErasureLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Erasure, its receipts and snapshots. An ID travels in a body, since proxies log URLs. */
final class ErasureRoutes {
  private static final Token.Role OPERATOR = Token.Role.OPERATOR;

  private final ErasureDesk desk;
  private final Snapshots snapshots;

  ErasureRoutes(ErasureDesk desk, Snapshots snapshots) {
    this.desk = desk;
    this.snapshots = snapshots;
  }

  record PreviewRequest(
      @Nullable String source, @Nullable List<String> ids, @Nullable String subject) {}

  record EraseRequest(
      @Nullable String source,
      @Nullable List<String> ids,
      @Nullable String subject,
      @Nullable Boolean waitForCopies,
      @Nullable String why) {}

  record FindRequest(String source, String id) {}

  record RetireRequest(@Nullable String why) {}

  record SnapshotRequest(String name, @Nullable String source) {}

  record EmptyRequest() {}

  List<Route> all() {
    return List.of(
        Route.post(
            "/erasures/preview",
            "Show what a request would erase",
            PreviewRequest.class,
            Selection.Preview.class,
            (call, body) -> select(body.source(), body.ids(), body.subject()).preview()),
        Route.post(
            "/erasures",
            "Erase the 'ids' of a 'source', or a 'subject', for good",
            EraseRequest.class,
            ErasureDesk.Report.class,
            (call, body) ->
                desk.erase(
                    select(body.source(), body.ids(), body.subject()),
                    call.operator(body.why()),
                    Boolean.TRUE.equals(body.waitForCopies()))),
        Route.post(
            "/erasures/resume",
            "Take every pending request as far as it can go",
            EmptyRequest.class,
            ErasureDesk.Resumed.class,
            (call, body) -> desk.resume()),
        Route.post(
            "/erasures/find",
            "Find the request that erased a record",
            FindRequest.class,
            ErasureDesk.Report.class,
            (call, body) ->
                desk.report(
                    desk.requests()
                        .requestOf(
                            Call.given(body.source(), "source"), Call.given(body.id(), "id")))),
        Route.get(
            "/erasures",
            OPERATOR,
            "List erasure requests, oldest first",
            ErasureDesk.Listed.class,
            this::list,
            Page.LIMIT,
            Page.AFTER),
        Route.get(
            "/erasures/{request}",
            OPERATOR,
            "Where a request stands",
            ErasureDesk.Report.class,
            call -> desk.report(call.path("request"))),
        Route.get(
            "/erasures/{request}/receipt",
            OPERATOR,
            "A request's signed receipt",
            SignedReceipt.class,
            call -> desk.receipt(call.path("request"))),
        Route.get(
            "/receipt-key",
            Token.Role.READER,
            "The public key that verifies receipts",
            ErasureDesk.Key.class,
            call -> new ErasureDesk.Key(desk.publicKey().pem())),
        Route.post(
            "/sinks/{sink}/retire",
            "Declare the store of a sink that left the config destroyed",
            RetireRequest.class,
            Erasures.Retired.class,
            (call, body) -> desk.requests().retire(call.path("sink"), call.operator(body.why()))),
        Route.get(
            "/snapshots",
            OPERATOR,
            "List evaluation snapshots",
            Snapshots.Listed.class,
            call -> snapshots.list()),
        Route.post(
            "/snapshots",
            "Create an evaluation snapshot",
            SnapshotRequest.class,
            Snapshots.Snapshot.class,
            (call, body) -> snapshots.create(Call.given(body.name(), "name"), body.source())),
        Route.post(
            "/snapshots/{name}/drop",
            "Remove an evaluation snapshot",
            EmptyRequest.class,
            Snapshots.Snapshot.class,
            (call, body) -> snapshots.drop(call.path("name"))));
  }

  private Selection select(
      @Nullable String source, @Nullable List<String> ids, @Nullable String subject) {
    return desk.select(
        source,
        ids == null ? List.of() : ids.stream().map(id -> Call.given(id, "ids")).toList(),
        subject);
  }

  private ErasureDesk.Listed list(Call call) {
    var page =
        Page.of(call, desk.requests().list(call.text("after").orElse("")), ErasureLog.Request::id);
    return new ErasureDesk.Listed(page.items(), page.next());
  }
}
