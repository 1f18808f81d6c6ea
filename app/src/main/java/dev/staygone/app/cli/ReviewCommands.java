package dev.staygone.app.cli;

import dev.staygone.app.json.Lists;
import dev.staygone.review.Deciding;
import dev.staygone.review.Filter;
import dev.staygone.spi.Problem;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands with which a person decides. */
@Command(
    name = "review",
    description = "See and decide what waits for a person.",
    subcommands = {
      ReviewCommands.ListItems.class,
      ReviewCommands.Show.class,
      ReviewCommands.Approve.class,
      ReviewCommands.Dismiss.class
    })
final class ReviewCommands {
  @Command(
      name = "list",
      description = "List halts, pauses, holds, unanswered probes and dead letters.")
  static final class ListItems extends Action {
    @Mixin private FilterOptions options;

    @Override
    public Integer call() {
      return withEngine(
          engine -> {
            show(
                new Lists.ItemList(engine.waiting(options.filter(), null), null),
                (list, screen) ->
                    screen.rows(
                        list.items(),
                        "Nothing waits for a person.",
                        item -> {
                          screen.line(
                              item.key(),
                              "  ",
                              item.reason(),
                              item.id() == null ? "" : "  " + item.id());
                          screen.line("    ", item.summary());
                        }));
            return Exit.DONE;
          });
    }
  }

  @Command(name = "show", description = "Show an item's evidence, and what each decision would do.")
  static final class Show extends Action {
    @Parameters(paramLabel = "KEY", description = "From: staygone review list")
    private String key;

    @Override
    public Integer call() {
      return withEngine(
          engine -> {
            show(engine.detail(key), DetailText::print);
            return Exit.DONE;
          });
    }
  }

  /** Decides the items that are named, or all that match a filter. */
  abstract static class Decide extends Action {
    @Parameters(arity = "0..*", paramLabel = "KEY", description = "From: staygone review list")
    private List<String> keys = new ArrayList<>();

    @Option(
        names = "--all",
        description =
            "In place of keys: every item that matches the filter. That means holds, unless --kind names another.")
    private boolean all;

    @Mixin private FilterOptions options;
    @Mixin private Decider decider;

    final int decide(boolean approve) {
      if (all != keys.isEmpty() || (!all && !options.filter().equals(Filter.ALL))) {
        throw Problem.badInput(
            "Give either keys, or --all with any filter.",
            "See what would match: staygone review list");
      }
      return withEngine(
          engine -> {
            Deciding.Report report =
                all
                    ? engine.decide(approve, options.filter(), decider.operator())
                    : engine.decide(approve, keys, decider.operator());
            return finish(this, report);
          });
    }
  }

  @Command(name = "approve", description = "Approve items, carry them out, and deliver.")
  static final class Approve extends Decide {
    @Override
    public Integer call() {
      return decide(true);
    }
  }

  @Command(name = "dismiss", description = "Dismiss items. No record changes.")
  static final class Dismiss extends Decide {
    @Override
    public Integer call() {
      return decide(false);
    }
  }

  @Command(name = "resume", description = "Lift a source's pause, and reset the counts behind it.")
  static final class Resume extends Action {
    @Parameters(paramLabel = "SOURCE", description = "Its name in the config.")
    private String source;

    @Mixin private Decider decider;

    @Override
    public Integer call() {
      return withEngine(
          engine -> {
            show(
                engine.resume(source, decider.operator()),
                (done, screen) ->
                    screen.line(
                        source, done.wasPaused() ? " takes writes again." : " was not paused."));
            return Exit.DONE;
          });
    }
  }

  static int finish(Action action, Deciding.Report report) {
    action.show(
        report,
        (done, screen) -> {
          done.items()
              .forEach(
                  item ->
                      screen.line(
                          item.key(),
                          "  ",
                          item.result(),
                          item.id() == null ? "" : "  " + item.id()));
          screen.line(done.decided(), " decided. Records: ", done.counts().inWords());
        });
    report.problems().forEach(action::warn);
    return Exit.of(report.problems());
  }
}
