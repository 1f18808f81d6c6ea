package dev.staygone.app.console;

import dev.staygone.app.config.Token;
import dev.staygone.deliver.Viewer;
import dev.staygone.engine.Engine;
import dev.staygone.ledger.LedgerRecord;
import dev.staygone.mirror.Mirror;
import dev.staygone.review.Inspection;
import dev.staygone.review.RecordActions;
import dev.staygone.spi.Advice;
import dev.staygone.spi.Hash;
import java.util.List;
import java.util.stream.Stream;

/** Finding a record, why it is gone or still here, and deleting and restoring it. */
public final class RecordScreens {
  private final Engine engine;

  RecordScreens(Engine engine) {
    this.engine = engine;
  }

  /** A source's live records, under a form that finds any by its ID. */
  public record Browse(List<String> sources, String source, Slice<Inspection.Summary> records) {}

  /** One record. */
  public record Page(String source, Inspection.Story story) {}

  List<Screen> screens() {
    String one = "/records/{source}/{key}";
    return List.of(
        Screen.get("/records", Token.Role.READER, this::browse),
        Screen.post("/records", Token.Role.READER, this::find),
        Screen.get(
            one,
            Token.Role.READER,
            visit ->
                new Reply.View(
                    "record",
                    "/records",
                    new Page(
                        visit.path("source"),
                        engine.show(visit.path("source"), visit.path("key"), visit.viewer())))),
        Screen.post(one + "/delete", Token.Role.OPERATOR, visit -> decide(visit, true)),
        Screen.post(one + "/restore", Token.Role.OPERATOR, visit -> decide(visit, false)));
  }

  private Reply browse(Visit visit) {
    String source = visit.text("source").orElse(engine.mirrors().names().get(0));
    Stream<Inspection.Summary> records =
        engine
            .inspect(source, visit.viewer())
            .list(
                Inspection.Selection.ALL,
                visit.text("after").flatMap(Hash::parse).orElse(Hash.ZERO));
    return new Reply.View(
        "records",
        "/records",
        new Browse(
            engine.mirrors().names(),
            source,
            Slice.of(
                records,
                last -> Link.query("/records", "source", source, "after", last.key().toString()))));
  }

  private Reply find(Visit visit) {
    String source = visit.required("source");
    return engine
        .inspect(source, visit.viewer())
        .find(visit.required("id"))
        .<Reply>map(record -> new Reply.Redirect(Link.record(source, record.key())))
        .orElseGet(
            () ->
                Notice.view(
                    404,
                    "No such record",
                    new Advice(
                        "Source '"
                            + source
                            + "' has no record with that ID"
                            + (visit.viewer() instanceof Viewer.Named
                                ? " that you may read."
                                : "."),
                        "IDs are compared exactly, with their spaces and letter case. A write that is held has no record yet."),
                    new Link(Link.query("/records", "source", source), "Look again")));
  }

  private Reply decide(Visit visit, boolean delete) {
    String source = visit.path("source");
    Mirror mirror = engine.mirrors().named(source);
    LedgerRecord record = engine.inspect(source).get(visit.path("key"));
    String address = Link.record(source, record.key());
    if (record.isLive() != delete
        || !String.valueOf(record.revision()).equals(visit.required("revision"))) {
      return Notice.view(
          409,
          "Nothing was done",
          new Advice(
              "The record has changed since that screen was shown. It is "
                  + Words.of(record.state())
                  + " now.",
              "Look at it again before you decide."),
          new Link(address, "See how it stands now"));
    }
    boolean pulled = mirror instanceof Mirror.Pulled;
    List<String> effects =
        delete
            ? List.of(
                "Search stops finding it at once, and it leaves every sink. The source is not changed.",
                "No sync brings it back. You can restore it for "
                    + Words.span(mirror.ledger().policy().purgeAfter())
                    + ".")
            : List.of(
                pulled
                    ? "The source is asked, and what it has now becomes live. If it no longer has the record, nothing changes."
                    : "The content that the ledger has kept becomes live again.",
                "It returns to search and to every sink.");
    String verb = delete ? "Delete" : "Restore";
    return Confirmations.ask(
        visit,
        new Decision(
            address,
            verb + " " + record.id() + " in " + source + "?",
            effects,
            verb,
            delete,
            () -> engine.inspect(source).get(record.key().toString()).lastEvent(),
            operator -> {
              RecordActions.Report report =
                  delete
                      ? engine.delete(
                          source, record.id(), pulled ? null : record.generation(), operator)
                      : engine.restore(source, record.id(), operator);
              return new Outcome(
                  "The record is " + Words.of(report.state()),
                  Stream.ofNullable(report.note()).toList(),
                  report.problems(),
                  new Link(address, "See the record"));
            },
            address));
  }
}
