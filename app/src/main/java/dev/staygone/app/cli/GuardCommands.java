package dev.staygone.app.cli;

import dev.staygone.guard.GuardStatus;
import dev.staygone.operations.GuardOperations;
import dev.staygone.spi.Advice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about a guard. */
@Command(
    name = "guard",
    description = "Judge every writer of a PostgreSQL table, with triggers in that database.",
    subcommands = {
      GuardCommands.Install.class,
      GuardCommands.Check.class,
      GuardCommands.Remove.class
    })
final class GuardCommands {
  private abstract static class OneGuard extends BaseCommand {
    @Parameters(paramLabel = "SOURCE", description = "Its name in the config.")
    String source;

    @Option(
        names = "--sink",
        paramLabel = "NAME",
        description = "The index that holds its records. Default: the source's own table.")
    @Nullable String sink;

    /** Not through a {@link Terminal}, which would escape the line ends. */
    final int showSql(GuardOperations.GuardSql script) {
      show(script, (it, terminal) -> context().out().print(it.sql()));
      return ExitStatus.DONE;
    }

    final int showStatus(GuardStatus status) {
      show(status, GuardCommands::print);
      return status.needsPerson() ? ExitStatus.NEEDS_PERSON : ExitStatus.DONE;
    }
  }

  @Command(
      name = "install",
      description = "Install the guard, or bring it up to date. It keeps its witnesses.")
  static final class Install extends OneGuard {
    @Option(names = "--observe", description = "Log what would be refused, and refuse nothing.")
    private boolean observe;

    @Option(names = "--print", description = "Print the SQL, and change nothing.")
    private boolean print;

    @Mixin private OperatorOptions options;

    @Override
    public Integer call() {
      return withOperations(
          operations ->
              print
                  ? showSql(operations.guards().installSql(source, sink, observe))
                  : showStatus(
                      operations.guards().install(source, sink, observe, options.operator())));
    }
  }

  @Command(
      name = "status",
      description =
          "Check the guard, and take in what it has refused. Exit with 3 if it is broken.")
  static final class Check extends OneGuard {
    @Override
    public Integer call() {
      return withOperations(operations -> showStatus(operations.guards().status(source, sink)));
    }
  }

  @Command(name = "remove", description = "Remove the guard, with its witnesses and held rows.")
  static final class Remove extends OneGuard {
    @Option(names = "--print", description = "Print the SQL, and change nothing.")
    private boolean print;

    @Mixin private OperatorOptions options;

    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            if (print) {
              return showSql(operations.guards().removeSql(source, sink));
            }
            show(
                operations.guards().remove(source, sink, options.operator()),
                (removed, terminal) ->
                    terminal.line(
                        removed.wasInstalled()
                            ? "The guard was removed, with its witnesses and "
                                + removed.heldRowsDropped()
                                + " held rows."
                            : "The config leads to no installed guard. None is expected any more."));
            return ExitStatus.DONE;
          });
    }
  }

  private static void print(GuardStatus status, Terminal terminal) {
    terminal.line(
        "Guard of ",
        status.source(),
        status.table() == null ? "" : " on " + status.table(),
        ": ",
        Terminal.text(status.state()).replace('_', ' '));
    Advice fault = status.fault();
    if (fault != null) {
      terminal.fact("cause", fault.cause());
      terminal.fact("next step", fault.nextStep());
    } else if (status.state() != GuardStatus.State.NOT_INSTALLED) {
      terminal.fact("witnesses", status.witnesses());
      terminal.fact("held rows", status.held());
    }
    GuardStatus.Orphans orphans = status.orphans();
    if (orphans != null) {
      terminal.fact("orphans", orphans.count());
      orphans.ids().forEach(id -> terminal.line("    ", id));
    }
    status.warnings().forEach(warning -> terminal.advice("Warning", warning));
  }
}
