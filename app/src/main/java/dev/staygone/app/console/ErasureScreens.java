package dev.staygone.app.console;

import dev.staygone.app.config.Token;
import dev.staygone.app.erasure.ErasureDesk;
import dev.staygone.app.erasure.ReportPage;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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
                  new Progress(
                      receipt,
                      timed(receipt.request(), receipt.requestedAt(), receipt.deadline())));
            }),
        Screen.get(
            "/erasures/{request}/receipt",
            role,
            visit -> {
              SignedReceipt signed = desk.receipt(visit.path("request"));
              return new Reply.Download(
                  "receipt-" + signed.receipt().request() + ".json", signed.text());
            }),
        Screen.get(
            "/erasures/{request}/report",
            role,
            visit -> new Reply.Document(desk.page(visit.path("request")), ReportPage.POLICY)),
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
                .map(one -> timed(one.id(), one.requestedAt(), one.deadline()))
                .toList(),
            Slice.of(
                desk.requests().list(visit.text("after").orElse("")),
                last -> Link.query("/erasures", "after", last.id()))));
  }

  private Timed timed(String request, Instant since, @Nullable Instant deadline) {
    Duration window =
        deadline == null ? engine.mirrors().erasureWindow() : Duration.between(since, deadline);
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
    return ask(() -> desk.select(source, ids, subject));
  }

  /** The selection is made again on confirmation, and must be the same. */
  Decision ask(Supplier<Selection> choice) {
    Selection selection = choice.get();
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
    if (selection.isBySubject()) {
      effects.add("A new record of this subject will be held for review, without its content.");
    }
    String verb = "Erase " + Words.count(preview.records(), "record");
    return new Decision(
        "erase " + Sessions.secret(),
        verb + "?",
        effects,
        verb + " for good",
        true,
        () -> choice.get().preview(),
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
    // An outcome is kept for the session, so it leaves out the near matches that the preview
    // showed.
    List<String> lines = new ArrayList<>();
    if (report.notice() != null) {
      lines.add(report.notice());
    }
    report.exceptions().forEach(one -> lines.add("Exception: " + Words.withTimes(one.inWords())));
    report.copies().stream()
        .filter(ReportPage::wasRead)
        .forEach(copy -> lines.add(copy.copy() + ": " + ReportPage.label(copy) + "."));
    return new Outcome(
        (report.held() == 0 ? "Nothing was held. " : "")
            + "The erasure is "
            + Words.of(report.status())
            + (report.exceptions().isEmpty()
                ? ""
                : ", with " + Words.count(report.exceptions().size(), "exception")),
        lines,
        List.of(),
        new Link("/erasures/" + report.request(), "See the request and its receipt"));
  }
}
