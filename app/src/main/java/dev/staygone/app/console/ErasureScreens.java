package dev.staygone.app.console;

import dev.staygone.app.config.Token;
import dev.staygone.app.erasure.ErasureDesk;
import dev.staygone.app.erasure.SignedReceipt;
import dev.staygone.engine.Engine;
import dev.staygone.erase.Receipt;
import dev.staygone.erase.Selection;
import dev.staygone.ledger.ErasureLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A new erasure request with its preview, and each request's progress by copy. */
public final class ErasureScreens {
  private static final int PREVIEWED = 20;

  private final Engine engine;
  private final ErasureDesk desk;

  ErasureScreens(Engine engine, ErasureDesk desk) {
    this.engine = engine;
    this.desk = desk;
  }

  /** The form, over the requests: the pending first. */
  public record Requests(
      List<String> sources, List<Timed> pending, Slice<ErasureLog.Request> all) {}

  /** A request, and how much of its window is left. That is negative once it is overdue. */
  public record Timed(String request, Duration left, Duration window) {
    public Tone tone() {
      return left.isNegative()
          ? Tone.BAD
          : left.compareTo(window.dividedBy(2)) < 0 ? Tone.WARN : Tone.PLAIN;
    }

    public String inWords() {
      return left.isNegative()
          ? Words.span(left.negated()) + " overdue"
          : Words.span(left) + " left of " + Words.span(window);
    }
  }

  /** One request. */
  public record Progress(Receipt receipt, Timed time) {}

  List<Screen> screens() {
    Token.Role role = Token.Role.OPERATOR;
    return List.of(
        Screen.get("/erasures", role, this::list),
        Screen.post("/erasures", role, visit -> Confirmations.ask(visit, request(visit))),
        Screen.get(
            "/erasures/{request}",
            role,
            visit -> {
              Receipt receipt = desk.requests().receipt(visit.path("request"));
              return new Reply.View(
                  "erasure",
                  "/erasures",
                  new Progress(receipt, timed(receipt.request(), receipt.requestedAt())));
            }),
        Screen.get(
            "/erasures/{request}/receipt",
            role,
            visit -> {
              SignedReceipt signed = desk.receipt(visit.path("request"));
              return new Reply.Download(
                  "receipt-" + signed.receipt().request() + ".json", signed.text());
            }),
        Screen.post(
            "/erasures/{request}/resume",
            role,
            visit ->
                Confirmations.ask(
                    visit, resume(desk.requests().receipt(visit.path("request")).request()))));
  }

  private Reply list(Visit visit) {
    return new Reply.View(
        "erasures",
        "/erasures",
        new Requests(
            engine.mirrors().names(),
            desk.requests().pending().stream()
                .limit(Slice.SIZE)
                .map(one -> timed(one.id(), one.requestedAt()))
                .toList(),
            Slice.of(
                desk.requests().list(visit.text("after").orElse("")),
                last -> Link.query("/erasures", "after", last.id()))));
  }

  private Timed timed(String request, Instant since) {
    Duration window = engine.mirrors().erasureWindow();
    return new Timed(request, Duration.between(engine.ledger().now(), since.plus(window)), window);
  }

  private Decision request(Visit visit) {
    String source = visit.text("source").orElse(null);
    List<String> ids =
        visit
            .text("id")
            .map(List::of)
            .orElseGet(
                () ->
                    visit.text("ids").orElse("").lines().filter(line -> !line.isBlank()).toList());
    String subject = visit.text("subject").orElse(null);
    Selection selection = desk.select(source, ids, subject);
    Selection.Preview preview = selection.preview();
    List<String> effects = new ArrayList<>(preview.warnings());
    preview.matches().stream()
        .sorted(Comparator.comparing(Selection.Entry::held))
        .limit(PREVIEWED)
        .forEach(
            one ->
                effects.add("“%s” in %s: %s.".formatted(one.id(), one.source(), one.standing())));
    if (preview.records() > PREVIEWED) {
      effects.add("And " + Words.number(preview.records() - PREVIEWED) + " more.");
    }
    effects.add(
        "Records held here: "
            + Words.number(preview.held())
            + ". They leave every copy, and all of the IDs are barred for good. This cannot be undone.");
    String verb = "Erase " + Words.count(preview.records(), "record");
    return new Decision(
        "erase " + Sessions.secret(),
        verb + "?",
        effects,
        verb + " for good",
        true,
        () -> desk.select(source, ids, subject).preview(),
        operator -> outcome(desk.erase(selection, operator, true)),
        "/erasures");
  }

  private Decision resume(String request) {
    return new Decision(
        "resume erasures",
        "Try the pending copies again?",
        List.of("Every pending request is taken as far as it can go now."),
        "Try again",
        false,
        Decision.NO_FACTS,
        operator -> {
          desk.resume();
          return outcome(desk.report(request));
        },
        "/erasures/" + request);
  }

  private static Outcome outcome(ErasureDesk.Report report) {
    return new Outcome(
        "The erasure is " + Words.of(report.status()),
        report.copies().stream()
            .map(copy -> copy.copy() + ": " + Words.of(copy.state()) + ".")
            .toList(),
        List.of(),
        new Link("/erasures/" + report.request(), "See the request and its receipt"));
  }
}
