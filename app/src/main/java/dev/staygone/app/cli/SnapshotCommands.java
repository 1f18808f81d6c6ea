package dev.staygone.app.cli;

import dev.staygone.app.operations.SnapshotOperations;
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
  static final class Create extends BaseCommand {
    @Parameters(paramLabel = "NAME", description = "As in eval-2027-01")
    private String name;

    @Option(names = "--source", paramLabel = "SOURCE", description = "Default: every source.")
    private @Nullable String source;

    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            show(operations.snapshots().create(name, source), SnapshotCommands::print);
            return ExitStatus.DONE;
          });
    }
  }

  @Command(name = "list", description = "List them.")
  static final class ListAll extends BaseCommand {
    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            show(
                operations.snapshots().list(),
                (list, terminal) ->
                    terminal.rows(
                        list.snapshots().stream(), "No snapshots.", one -> print(one, terminal)));
            return ExitStatus.DONE;
          });
    }
  }

  @Command(name = "drop", description = "Remove one.")
  static final class Drop extends BaseCommand {
    @Parameters(paramLabel = "NAME", description = "As 'snapshot list' gives it.")
    private String name;

    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            show(
                operations.snapshots().drop(name),
                (dropped, terminal) -> terminal.line("Dropped ", dropped.name(), "."));
            return ExitStatus.DONE;
          });
    }
  }

  private static void print(SnapshotOperations.Snapshot snapshot, Terminal terminal) {
    terminal.line(snapshot.name(), ": ", snapshot.records(), " records in ", snapshot.path());
  }
}
