package dev.staygone.app.cli;

import dev.staygone.registry.Retirement;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands about the ledger's sources. */
@Command(
    name = "sources",
    description = "Retire a source that has left the config.",
    subcommands = SourceCommands.Retire.class)
final class SourceCommands {
  @Command(
      name = "retire",
      description =
          "Delete all records of a source that has left the config, and take it out of the window.")
  static final class Retire extends BaseCommand {
    @Parameters(paramLabel = "SOURCE", description = "The name that it had in the config.")
    private String source;

    @Mixin private OperatorOptions options;

    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            Retirement retirement = operations.sources().retire(source, options.operator());
            show(
                retirement,
                (done, terminal) ->
                    terminal.line(
                        "Source ",
                        done.source(),
                        " is retired, and ",
                        done.deleted(),
                        " records are deleted."));
            retirement.problems().forEach(this::warn);
            return ExitStatus.of(retirement.problems());
          });
    }
  }
}
