package dev.staygone.app.console;

import dev.staygone.app.config.Token;
import dev.staygone.audit.AuditOrder;
import dev.staygone.audit.AuditReport;
import dev.staygone.audit.Audits;
import dev.staygone.audit.ErasedIds;
import dev.staygone.engine.Engine;
import dev.staygone.ledger.AuditLog;
import dev.staygone.review.Filter;
import dev.staygone.review.Item;
import dev.staygone.review.ReviewKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dead letters with their causes, and each sink's audits. */
public final class Upkeep {
  private final Engine engine;
  private final Audits audits;
  private final Set<String> unmanaged;

  Upkeep(Engine engine, Audits audits, Set<String> unmanaged) {
    this.engine = engine;
    this.audits = audits;
    this.unmanaged = unmanaged;
  }

  /** The page. */
  public record Page(Slice<Item> letters, List<Pair> audits) {}

  /** A sink and a source, with their latest audit. None is kept of someone else's sink. */
  public record Pair(
      String sink, String source, boolean managed, AuditLog.@Nullable Entry latest) {}

  List<Screen> screens() {
    return List.of(
        Screen.get("/upkeep", Token.Role.OPERATOR, this::show),
        Screen.post(
            "/audits", Token.Role.OPERATOR, visit -> Confirmations.ask(visit, audit(visit))));
  }

  private Reply show(Visit visit) {
    List<Pair> pairs = new ArrayList<>();
    List<String> sources = engine.mirrors().names();
    engine
        .status()
        .sinks()
        .forEach(
            (sink, status) ->
                sources.forEach(
                    source ->
                        pairs.add(new Pair(sink, source, true, status.audits().get(source)))));
    unmanaged.forEach(
        sink -> sources.forEach(source -> pairs.add(new Pair(sink, source, false, null))));
    Stream<Item> letters =
        engine.waiting(
            new Filter(null, ReviewKey.Kind.DEAD_LETTER, null, null, null),
            visit.text("after").map(ReviewKey::parse).orElse(null));
    return new Reply.View(
        "upkeep",
        "/upkeep",
        new Page(
            Slice.of(letters, last -> Link.query("/upkeep", "after", last.key().toString())),
            pairs));
  }

  private Decision audit(Visit visit) {
    String source = visit.required("source");
    String sink = visit.required("sink");
    boolean fix = visit.required("do").equals("fix");
    String repair =
        unmanaged.contains(sink)
            ? "Rows of records that the source confirms gone are removed from that store, which is not ours. Past the cap, none of them is. An erased record's rows are always removed, and the store's files may then be rewritten."
            : "Ghosts are removed, and missing records and old revisions are delivered again.";
    String verb = fix ? "Audit and fix" : "Audit";
    return new Decision(
        "audit " + sink + " " + source,
        verb + " sink " + sink + " for " + source + "?",
        List.of(
            "Everything that the sink holds of this source is read.",
            fix ? repair : "Nothing is changed."),
        verb,
        fix,
        Decision.NO_FACTS,
        operator ->
            outcome(
                audits.audit(
                    source, sink, new AuditOrder(fix ? operator : null, null, ghost -> {}))),
        "/upkeep");
  }

  private Outcome outcome(AuditReport report) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "The sink holds %s. Ghosts removed: %s."
                    .formatted(
                        Words.count(report.stored(), "record"), Words.number(report.removed()))));
    AuditReport.Faults faults = report.managed();
    if (faults != null) {
      lines.add(
          "Missing: %s. Outdated: %s."
              .formatted(Words.number(faults.missing()), Words.number(faults.outdated())));
    }
    report.sample().forEach(id -> lines.add("Ghost: " + id));
    return new Outcome(
        Words.count(report.ghosts(), "ghost")
            + " found"
            + (report.status() == AuditReport.Status.OK
                ? ""
                : ", and the audit is " + Words.of(report.status())),
        lines,
        report.problems(),
        new Link("/upkeep", "Back to the audits"),
        () -> outcome(report.without(new ErasedIds(engine.ledger()))));
  }
}
