package dev.staygone.app.cli;

import dev.staygone.app.erasure.Snapshots;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about evaluation snapshots. */
@Command(
    name = "snapshot",
    description = "Create, list and drop evaluation snapshots.",
    subcommands = {
      SnapshotCommands.Create.class,
      SnapshotCommands.ListAll.class,
      SnapshotCommands.Drop.class
    })
final class SnapshotCommands {
  @Command(
      name = "create",
      description =
          "Write the live records' chunks as JSON Lines. Only an erasure changes them afterwards.")
  static final class Create extends Action {
    @Parameters(paramLabel = "NAME", description = "As in eval-2027-01")
    private String name;

    @Option(names = "--source", paramLabel = "SOURCE", description = "Default: every source.")
    private @Nullable String source;

    @Override
    public Integer call() {
      return withEngine(
          engine -> {
            show(new Snapshots(engine).create(name, source), SnapshotCommands::print);
            return Exit.DONE;
          });
    }
  }

  @Command(name = "list", description = "List them.")
  static final class ListAll extends Action {
    @Override
    public Integer call() {
      return withEngine(
          engine -> {
            show(
                new Snapshots(engine).list(),
                (list, screen) ->
                    screen.rows(
                        list.snapshots().stream(), "No snapshots.", one -> print(one, screen)));
            return Exit.DONE;
          });
    }
  }

  @Command(name = "drop", description = "Remove one.")
  static final class Drop extends Action {
    @Parameters(paramLabel = "NAME", description = "As 'snapshot list' gives it.")
    private String name;

    @Override
    public Integer call() {
      return withEngine(
          engine -> {
            show(
                new Snapshots(engine).drop(name),
                (dropped, screen) -> screen.line("Dropped ", dropped.name(), "."));
            return Exit.DONE;
          });
    }
  }

  private static void print(Snapshots.Snapshot snapshot, Screen screen) {
    screen.line(snapshot.name(), ": ", snapshot.records(), " records in ", snapshot.path());
  }
}
