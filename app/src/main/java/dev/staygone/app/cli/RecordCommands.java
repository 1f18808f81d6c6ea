package dev.staygone.app.cli;

import dev.staygone.app.json.Lists;
import dev.staygone.gate.Witness;
import dev.staygone.review.Inspection;
import dev.staygone.review.RecordActions;
import dev.staygone.review.Result;
import dev.staygone.spi.Hash;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about single records. */
final class RecordCommands {
  private RecordCommands() {}

  @Command(name = "list", description = "List a source's records.")
  static final class ListRecords extends Action {
    @Parameters(paramLabel = "SOURCE", description = "Its name in the config.")
    private String source;

    @Option(
        names = "--state",
        paramLabel = "STATE",
        description = "live (the default), deleted, purged, erased, orphaned or all.")
    private Inspection.Selection state = Inspection.Selection.LIVE;

    @Override
    public Integer call() {
      return withEngine(
          engine -> {
            show(
                new Lists.RecordList(engine.inspect(source).list(state, Hash.ZERO), null),
                (list, screen) ->
                    screen.rows(
                        list.records(),
                        "No records.",
                        record ->
                            screen.line(
                                Screen.pad(record.orphan() ? "orphaned" : record.state(), 9),
                                Screen.pad(record.generation(), 9),
                                " ",
                                record.id())));
            return Exit.DONE;
          });
    }
  }

  @Command(name = "show", description = "Show a record's state, and the history that led to it.")
  static final class Show extends Action {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "Its name in the config.")
    private String source;

    @Parameters(index = "1", paramLabel = "ID", description = "The record's ID, or its keyed hash.")
    private String id;

    @Override
    public Integer call() {
      return withEngine(
          engine -> {
            show(engine.show(source, id), Show::print);
            return Exit.DONE;
          });
    }

    private static void print(Inspection.Story story, Screen screen) {
      screen.line(story.id());
      screen.fact("state", story.state(), story.orphan() ? ", and its parent was deleted" : "");
      screen.fact("generation", story.generation());
      screen.fact("key", story.key());
      screen.fact("readers", story.readers() == null ? "everyone" : story.readers());
      Witness witness = story.witness();
      if (witness != null) {
        screen.fact(
            "last deletion",
            witness.at(),
            ", generation ",
            witness.generation(),
            ", cause ",
            witness.cause());
      }
      story.waiting().forEach(item -> screen.fact("waits", item.key(), "  ", item.summary()));
      story.whereabouts().why().forEach(sentence -> screen.fact("why", sentence));
      story.whereabouts().copies().forEach(copy -> screen.fact(copy.copy(), copy.detail()));
      screen.line("History");
      story
          .history()
          .forEach(
              step ->
                  screen.line(
                      "  ",
                      step.at(),
                      "  ",
                      Screen.pad(step.event(), 10),
                      " generation ",
                      step.generation(),
                      ", by ",
                      step.by(),
                      step.reason() == null ? "" : " (" + step.reason() + ")"));
    }
  }

  @Command(
      name = "delete",
      description = "Delete a record. No sync brings it back until you restore it.")
  static final class Delete extends Action {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "Its name in the config.")
    private String source;

    @Parameters(index = "1", paramLabel = "ID", description = "The record's ID.")
    private String id;

    @Option(
        names = "--generation",
        paramLabel = "N",
        description = "For a pushed source. Default: the live generation.")
    private @Nullable Long generation;

    @Mixin private Decider decider;

    @Override
    public Integer call() {
      return withEngine(
          engine -> finish(this, engine.delete(source, id, generation, decider.operator())));
    }
  }

  @Command(
      name = "restore",
      description = "Undo a deletion. A pulled source is asked for the record first.")
  static final class Restore extends Action {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "Its name in the config.")
    private String source;

    @Parameters(index = "1", paramLabel = "ID", description = "The record's ID, or its keyed hash.")
    private String id;

    @Mixin private Decider decider;

    @Override
    public Integer call() {
      return withEngine(engine -> finish(this, engine.restore(source, id, decider.operator())));
    }
  }

  private static int finish(Action action, RecordActions.Report report) {
    action.show(
        report,
        (done, screen) -> {
          screen.line(
              done.id(),
              done.result() == Result.UNCHANGED || done.result() == Result.REJECTED
                  ? " is still "
                  : " is now ",
              done.state(),
              ", at generation ",
              done.generation(),
              ".");
          if (done.note() != null) {
            screen.line(done.note());
          }
        });
    report.problems().forEach(action::warn);
    return Exit.of(report.problems());
  }
}
