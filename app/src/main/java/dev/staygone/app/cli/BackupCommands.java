package dev.staygone.app.cli;

import dev.staygone.backup.Backup;
import dev.staygone.backup.Backups;
import dev.staygone.spi.Problem;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands about the backups that erasures must reach. */
@Command(
    name = "backups",
    description = "List, register and retire the backups that erasures clean.",
    subcommands = {
      BackupCommands.ListBackups.class,
      BackupCommands.Register.class,
      BackupCommands.Retire.class
    })
final class BackupCommands {
  @Command(
      name = "list",
      description = "List the backups, oldest first, and whether each is still there.")
  static final class ListBackups extends BaseCommand {
    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            show(
                operations.backups().list(),
                (list, terminal) ->
                    terminal.rows(
                        list.backups().stream(), "No backups.", one -> print(one, terminal)));
            return ExitStatus.DONE;
          });
    }
  }

  @Command(
      name = "register",
      description =
          "Name a backup that was moved, copied or written by 0.1.0. What was erased is taken out of it.")
  static final class Register extends BaseCommand {
    @Parameters(paramLabel = "FILE", description = "Where it is now.")
    private Path file;

    @Override
    public Integer call() {
      return withOperations(
          operations -> {
            show(
                operations.backups().register(context().folder().resolve(file).toAbsolutePath()),
                BackupCommands::print);
            return ExitStatus.DONE;
          });
    }
  }

  @Command(
      name = "retire",
      description = "Declare that backups are destroyed, so that erasures stop waiting for them.")
  static final class Retire extends BaseCommand {
    @Parameters(paramLabel = "ID", description = "As 'backups list' gives it.")
    private List<String> ids = List.of();

    @Option(names = "--missing", description = "Retire every backup that is listed as missing.")
    private boolean missing;

    @Mixin private OperatorOptions options;

    @Override
    public Integer call() {
      if (ids.isEmpty() != missing) {
        throw Problem.badInput(
            "Give either the backups' IDs or --missing.", "See them with: staygone backups list");
      }
      return withOperations(
          operations -> {
            show(operations.backups().retire(ids, options.operator()), BackupCommands::print);
            return ExitStatus.DONE;
          });
    }
  }

  private static void print(Backups.Changed changed, Terminal terminal) {
    terminal.rows(changed.backups().stream(), "No backup is missing.", one -> print(one, terminal));
    terminal.line("Erasure requests still pending: ", changed.stillPending(), ".");
  }

  private static void print(Backups.Entry one, Terminal terminal) {
    terminal.line(
        one.id(),
        "  ",
        Terminal.pad(one.status(), 10),
        "  ",
        one.path(),
        one.kind() == Backup.Kind.OLD_LEDGER ? "  (old ledger)" : "",
        one.expires() == null ? "" : "  kept until " + Terminal.text(one.expires()));
  }
}
